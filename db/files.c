#include "db/files.h"

const char *const file_origin_names[ORIGIN_COUNT] = {"source", "generated", "system"};

#define FILE_ROWS                                                                 \
    "SELECT f.id, t.id, t.name, t.root, f.path, f.location, f.origin = 'source'," \
    "       f.origin = 'system', f.compiled, f.lines"                             \
    "  FROM file AS f JOIN tree AS t ON t.id = f.tree_id"

static const char FILE_BY_ID[] = FILE_ROWS " WHERE f.id = ?";
static const char FILES_OF_TREE[] = FILE_ROWS " WHERE f.tree_id = ? ORDER BY f.path";
static const char FILE_BY_LOCATION[] =
    "SELECT f.id FROM tree AS t JOIN file AS f ON f.tree_id = t.id"
    "   AND f.path IN (?1, substr(?1, length(t.root) + 2))"
    " WHERE f.path = ?1 OR (f.location IS NULL AND t.root || '/' || f.path = ?1)"
    " UNION ALL SELECT id FROM file WHERE location = ?1 LIMIT 1";
static const char INCLUSIONS[] =
    "SELECT line, included_id FROM inclusion WHERE file_id = ? ORDER BY line, included_id";

static struct file_row read_file_row(struct db_rows *row, struct arena *arena)
{
    return (struct file_row){
        .id = db_int(row, 0),
        .tree_id = db_int(row, 1),
        .tree = db_copy(row, 2, arena),
        .root = db_copy(row, 3, arena),
        .path = db_copy(row, 4, arena),
        .location = db_copy(row, 5, arena),
        .is_source = db_int(row, 6),
        .is_system = db_int(row, 7),
        .is_compiled = db_int(row, 8),
        .is_unanalysed = db_int(row, 8) == 2,
        .lines = (uint32_t)db_int(row, 9),
    };
}

bool db_file(struct db *db, int64_t id, struct file_row *out, struct arena *arena)
{
    struct db_rows *row = db_query(db, FILE_BY_ID, "l", id);
    if (!db_next(row))
        return false;
    *out = read_file_row(row, arena);
    db_stop(row);
    return true;
}

file_row_vec db_files_of_tree(struct db *db, int64_t tree_id, struct arena *arena)
{
    file_row_vec files = {0};
    for (struct db_rows *row = db_query(db, FILES_OF_TREE, "l", tree_id); db_next(row);)
        VEC_PUSH_IN(arena, &files, read_file_row(row, arena));
    return files;
}

int64_t db_file_at(struct db *db, const char *location)
{
    return db_scalar(db, FILE_BY_LOCATION, "s", location);
}

inclusion_row_vec db_inclusions(struct db *db, int64_t file_id, struct arena *arena)
{
    inclusion_row_vec inclusions = {0};
    for (struct db_rows *row = db_query(db, INCLUSIONS, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &inclusions,
                    (struct inclusion_row){(uint32_t)db_int(row, 0), db_int(row, 1)});
    return inclusions;
}
