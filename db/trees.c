#include "db/trees.h"

#include <string.h>

static const char TREES[] =
    "SELECT id, name, root, options, kind = 'files', kind FROM tree ORDER BY name";

tree_row_vec db_trees(struct db *db, struct arena *arena)
{
    tree_row_vec trees = {0};
    for (struct db_rows *row = db_query(db, TREES, ""); db_next(row);)
        VEC_PUSH_IN(arena, &trees,
                    (struct tree_row){
                        .id = db_int(row, 0),
                        .name = db_copy(row, 1, arena),
                        .root = db_copy(row, 2, arena),
                        .kind = db_copy(row, 5, arena),
                        .options = db_copy(row, 3, arena),
                        .is_single_files = db_int(row, 4),
                    });
    return trees;
}

const struct tree_row *db_tree_named(struct db *db, const char *name, struct arena *arena)
{
    tree_row_vec trees = db_trees(db, arena);
    VEC_EACH (tree, &trees)
        if (strcmp(tree->name, name) == 0)
            return tree;
    return NULL;
}
