#include "db/occurrences.h"

static const char SYMBOLS[] =
    "SELECT id, tree_id, owner_id, name, owner_name, kind, is_static FROM symbol";
static const char HELD_AND_HOLDING[] =
    "SELECT member_id FROM holding UNION SELECT function_id FROM holding";
static const char DEFINITIONS_IN_FILE[] =
    "SELECT symbol_id, line, col, first_line, last_line, kind, resolved, value, type, written_name"
    "  FROM def WHERE file_id = ? ORDER BY line, col, symbol_id";
/* A write that is also a read has two rows, and counts as a write. */
static const char REFERENCES_IN_FILE[] =
    "SELECT symbol_id, function_id, line, col, max(role), implied"
    "  FROM ref WHERE file_id = ?"
    " GROUP BY line, col, symbol_id ORDER BY line, col, symbol_id";
static const char FUNCTION_AROUND[] = "SELECT coalesce(d.written_name, s.name)"
                                      "  FROM def AS d JOIN symbol AS s ON s.id = d.symbol_id"
                                      " WHERE d.file_id = ?1 AND d.kind = 'function'"
                                      "   AND d.first_line <= ?2 AND d.last_line >= ?2"
                                      " ORDER BY d.resolved DESC, d.line DESC, s.name LIMIT 1";
static const char PATH_DEFINES[] =
    "SELECT count(*) FROM file AS f"
    " WHERE f.tree_id IN (SELECT id FROM tree) AND f.path = ?1"
    "   AND (?2 IS NULL OR EXISTS (SELECT 1 FROM def AS d JOIN symbol AS s ON s.id = d.symbol_id"
    "                               WHERE d.file_id = f.id AND ?2 IN (s.name, d.written_name)))";

void db_each_symbol(struct db *db, void (*visit)(void *context, const struct symbol_row *symbol),
                    void *context)
{
    for (struct db_rows *row = db_query(db, SYMBOLS, ""); db_next(row);)
        visit(context, &(struct symbol_row){
                           .id = db_int(row, 0),
                           .tree_id = db_int(row, 1),
                           .owner_id = db_int(row, 2),
                           .name = db_text(row, 3),
                           .owner_name = db_is_null(row, 4) ? NULL : db_text(row, 4),
                           .kind = symbol_kind_named(db_text(row, 5)),
                           .is_static = db_int(row, 6),
                       });
}

id_vec db_symbols_in_holdings(struct db *db, struct arena *arena)
{
    id_vec symbols = {0};
    for (struct db_rows *row = db_query(db, HELD_AND_HOLDING, ""); db_next(row);)
        VEC_PUSH_IN(arena, &symbols, db_int(row, 0));
    return symbols;
}

definition_row_vec db_definitions_in_file(struct db *db, int64_t file_id, struct arena *arena)
{
    definition_row_vec definitions = {0};
    for (struct db_rows *row = db_query(db, DEFINITIONS_IN_FILE, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &definitions,
                    (struct definition_row){
                        .symbol_id = db_int(row, 0),
                        .line = (uint32_t)db_int(row, 1),
                        .column = (uint32_t)db_int(row, 2),
                        .first_line = (uint32_t)db_int(row, 3),
                        .last_line = (uint32_t)db_int(row, 4),
                        .kind = symbol_kind_named(db_text(row, 5)),
                        .is_resolved = db_int(row, 6),
                        .has_value = !db_is_null(row, 7),
                        .value = db_int(row, 7),
                        .type = db_copy(row, 8, arena),
                        .written_name = db_copy(row, 9, arena),
                    });
    return definitions;
}

reference_row_vec db_references_in_file(struct db *db, int64_t file_id, struct arena *arena)
{
    reference_row_vec references = {0};
    for (struct db_rows *row = db_query(db, REFERENCES_IN_FILE, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &references,
                    (struct reference_row){
                        .symbol_id = db_int(row, 0),
                        .function_id = db_int(row, 1),
                        .line = (uint32_t)db_int(row, 2),
                        .column = (uint32_t)db_int(row, 3),
                        .role = (enum ref_role)((uint64_t)db_int(row, 4) % ROLE_COUNT),
                        .is_implied = db_int(row, 5),
                    });
    return references;
}

const char *db_function_around(struct db *db, int64_t file_id, uint32_t line, struct arena *arena)
{
    const char *name = NULL;
    for (struct db_rows *row = db_query(db, FUNCTION_AROUND, "li", file_id, line); db_next(row);)
        name = db_copy(row, 0, arena);
    return name;
}

bool db_path_defines(struct db *db, const char *path, const char *name)
{
    return db_scalar(db, PATH_DEFINES, "ss", path, name);
}
