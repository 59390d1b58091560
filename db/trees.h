/* The trees of an index. */
#ifndef DB_TREES_H
#define DB_TREES_H

#include "base/vec.h"
#include "db/db.h"

struct tree_row {
    int64_t id;
    const char *name, *root, *kind;
    const char *options; /* JSON: what `index` was given */
    bool is_single_files;
};

typedef VEC(struct tree_row) tree_row_vec;

/* By name. */
tree_row_vec db_trees(struct db *db, struct arena *arena);
/* NULL if there is none. */
const struct tree_row *db_tree_named(struct db *db, const char *name, struct arena *arena);

#endif
