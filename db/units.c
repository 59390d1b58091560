#include "db/units.h"

static const char UNITS[] = "SELECT id, file_id, tree_id, error_count, directory, flags FROM unit"
                            " WHERE error_count >= ? ORDER BY id";
static const char HAS_UNIT_IN[] =
    "SELECT 1 FROM unit AS u JOIN file AS f ON f.id = u.file_id JOIN tree AS t ON t.id = f.tree_id"
    " WHERE substr(t.root || '/' || f.path, 1, length(?1) + 1) = ?1 || '/' LIMIT 1";
static const char ERRORS_OF_UNIT[] =
    "SELECT f.id, e.path, e.message, e.line, e.col"
    "  FROM unit_error AS e LEFT JOIN file AS f ON f.tree_id = ?2 AND f.path = e.path"
    " WHERE e.unit_id = ?1 ORDER BY e.sequence LIMIT ?3";

static unit_row_vec read_units(struct db *db, int fewest_errors, struct arena *arena)
{
    unit_row_vec units = {0};
    for (struct db_rows *row = db_query(db, UNITS, "i", fewest_errors); db_next(row);)
        VEC_PUSH_IN(arena, &units,
                    (struct unit_row){
                        .id = db_int(row, 0),
                        .file_id = db_int(row, 1),
                        .tree_id = db_int(row, 2),
                        .error_count = db_int(row, 3),
                        .directory = db_copy(row, 4, arena),
                        .flags = db_copy(row, 5, arena),
                    });
    return units;
}

unit_row_vec db_units(struct db *db, struct arena *arena)
{
    return read_units(db, 0, arena);
}

unit_row_vec db_units_with_errors(struct db *db, struct arena *arena)
{
    return read_units(db, 1, arena);
}

bool db_has_unit_in(struct db *db, const char *folder)
{
    return db_scalar(db, HAS_UNIT_IN, "s", folder);
}

unit_error_row_vec db_unit_errors(struct db *db, const struct unit_row *unit, int limit,
                                  struct arena *arena)
{
    unit_error_row_vec errors = {0};
    for (struct db_rows *row = db_query(db, ERRORS_OF_UNIT, "lli", unit->id, unit->tree_id, limit);
         db_next(row);)
        VEC_PUSH_IN(arena, &errors,
                    (struct unit_error_row){
                        .file_id = db_int(row, 0),
                        .path = db_copy(row, 1, arena),
                        .message = db_copy(row, 2, arena),
                        .line = (uint32_t)db_int(row, 3),
                        .column = (uint32_t)db_int(row, 4),
                    });
    return errors;
}
