#include "query/watch.h"

#include "analyzers/solve/stored_program.h"
#include "base/hash.h"
#include "db/stored_facts.h"
#include "query/errnos.h"
#include "query/lore.h"

#define OF_BODIES(table) " FROM " table " AS t CROSS JOIN body AS b ON b.id = t.body_id"

/* Each gives a symbol, a number and bytes. */
static const struct {
    enum stored_aspect aspect;
    const char *sql;
} STORED[] = {
    {ASPECT_CONTENT, "SELECT symbol_id, id, '' FROM body"},
    {ASPECT_CONTENT, "SELECT symbol_id, hash, file_id FROM layout"},
    {ASPECT_CONTENT, "SELECT b.symbol_id, 1, t.data" OF_BODIES("flow_summary")},
    {ASPECT_CONTENT, "SELECT b.symbol_id, t.set_id, t.number || t.edge" OF_BODIES("site_targets")},
    {ASPECT_CONTENT,
     "SELECT t.member_id, t.function_id, b.symbol_id || ' ' ||"
     " (SELECT symbol_id FROM body WHERE id = t.origin_body_id)" OF_BODIES("holding")},
    {ASPECT_CONTEXT, "SELECT b.symbol_id, 3, t.data" OF_BODIES("accesses")},
    {ASPECT_CONTEXT, "SELECT t.member_id, b.symbol_id, ''" OF_BODIES("accessor")},
};

static const char INHERITED[] = "SELECT b.symbol_id, t.data" OF_BODIES("inherited");
static const char ESCAPED[] = "SELECT DISTINCT function_id FROM escaped";
static const char DRIVERS[] = "SELECT driver, file_id FROM driver_file"
                              " UNION SELECT driver, library FROM driver_library ORDER BY 1, 2";

void query_watch(struct query *query, struct map *symbols)
{
    query->watched = symbols;
    stored_program_watch(query_program(query), symbols);
}

/* Not the calls that they come through, which move with every edit of any caller. */
static uint64_t hash_certain_locks(const void *bytes, size_t length, struct arena *arena)
{
    const struct inherited inherited = inherited_decode(bytes, length, arena);
    uint64_t hash = 0;

    VEC_EACH (lock, &inherited.circumstances)
        if (lock->kind == HELD_ALWAYS)
            hash = hash_string(hash_string(hash, lock->key), lock->class);
    return hash;
}

void each_stored_hash(struct query *query,
                      void (*visit)(void *context, int64_t symbol, enum stored_aspect aspect,
                                    uint64_t hash),
                      void *context)
{
    for (size_t i = 0; i < COUNT_OF(STORED); i++)
        for (struct db_rows *row = db_query(query->db, STORED[i].sql, ""); db_next(row);) {
            size_t length;
            const void *bytes = db_blob(row, 2, &length);

            visit(context, db_int(row, 0), STORED[i].aspect,
                  hash_bytes(hash_number(i, (uint64_t)db_int(row, 1)), bytes, length));
        }

    struct arena scratch = {0};

    for (struct db_rows *row = db_query(query->db, INHERITED, ""); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 1, &length);

        visit(context, db_int(row, 0), ASPECT_CONTEXT, hash_certain_locks(bytes, length, &scratch));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

id_vec escaped_functions(struct query *query)
{
    id_vec ids = {0};

    for (struct db_rows *row = db_query(query->db, ESCAPED, ""); db_next(row);)
        VEC_PUSH_IN(&query->arena, &ids, db_int(row, 0));
    return ids;
}

uint64_t hash_of_setting(struct query *query)
{
    uint64_t hash = model_hash(query_model(query));

    VEC_EACH (tree, &query->trees)
        hash = hash_string(hash_number(hash, (uint64_t)tree->id + world_of_tree(query, tree)),
                           tree->name);
    VEC_EACH (number, error_numbers(query))
        hash = hash_string(hash_number(hash, (uint64_t)number->value), number->name);
    for (struct db_rows *row = db_query(query->db, DRIVERS, ""); db_next(row);)
        hash = hash_number(hash_number(hash, (uint64_t)db_int(row, 0)), (uint64_t)db_int(row, 1));
    return hash;
}
