/* `facts` as an SQLite virtual table: one row for each row of caller information. It goes through
 * the files in order, and narrows them when the query gives a `path` or a `callee`. */
#include <sqlite3.h>

#include "db/flow.h"

static const char COLUMNS[] =
    "CREATE TABLE facts (tree TEXT, path TEXT, line INTEGER, \"column\" INTEGER, caller TEXT,"
    " callee TEXT, type TEXT, param INTEGER, key TEXT, value TEXT, symbolic TEXT,"
    " assumes_indexed_callers INTEGER)";

enum column {
    COLUMN_TREE,
    COLUMN_PATH,
    COLUMN_LINE,
    COLUMN_COLUMN,
    COLUMN_CALLER,
    COLUMN_CALLEE,
    COLUMN_TYPE,
    COLUMN_PARAM,
    COLUMN_KEY,
    COLUMN_VALUE,
    COLUMN_SYMBOLIC,
    COLUMN_ASSUMES,
};

static const char ALL_FILES[] = "SELECT id FROM file ORDER BY tree_id, path";
static const char FILES_AT[] = "SELECT id FROM file WHERE path = ? ORDER BY tree_id";
static const char FILES_CALLING[] = "SELECT DISTINCT file_id FROM placed_site"
                                    " WHERE callee_id IN (SELECT id FROM symbol WHERE name = ?1)"
                                    " UNION SELECT file_id FROM placed_site WHERE pointer = ?1";

struct table {
    sqlite3_vtab base;
    struct db *db;
};

struct cursor {
    sqlite3_vtab_cursor base;
    struct db *db;
    VEC(int64_t) files;
    struct arena arena; /* of the current file */
    flow_call_vec calls;
    flow_fact_vec facts;
    size_t next_file, next_call, fact;
    int64_t row;
};

static int connect_table(sqlite3 *handle, void *db, int count, const char *const *words,
                         sqlite3_vtab **out, char **message)
{
    (void)count, (void)words, (void)message;
    int status = sqlite3_declare_vtab(handle, COLUMNS);
    if (status != SQLITE_OK)
        return status;
    struct table *table = xcalloc(1, sizeof *table);
    table->db = db;
    *out = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    (void)table;
    plan->estimatedCost = 1e7;
    for (int i = 0; i < plan->nConstraint && !plan->idxNum; i++) {
        const struct sqlite3_index_constraint *given = &plan->aConstraint[i];

        if (given->usable && given->op == SQLITE_INDEX_CONSTRAINT_EQ &&
            (given->iColumn == COLUMN_PATH || given->iColumn == COLUMN_CALLEE) &&
            sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") == 0) {
            plan->idxNum = given->iColumn;
            plan->aConstraintUsage[i].argvIndex = 1;
            plan->estimatedCost = 1e5;
        }
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    struct cursor *cursor = xcalloc(1, sizeof *cursor);

    cursor->db = ((struct table *)table)->db;
    *out = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;

    VEC_FREE(&cursor->files);
    arena_free(&cursor->arena);
    free(cursor);
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const struct cursor *cursor = (struct cursor *)base;

    return cursor->fact >= cursor->facts.count;
}

static int advance(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;

    cursor->fact++;
    cursor->row++;
    while (is_at_end(base)) {
        if (cursor->next_call < cursor->calls.count) {
            const struct flow_call *call = &cursor->calls.items[cursor->next_call++];

            if (call->is_plumbing)
                continue;
            cursor->facts = flow_facts(cursor->db, call, false, &cursor->arena);
            cursor->fact = 0;
        } else if (cursor->next_file < cursor->files.count) {
            arena_reset(&cursor->arena);
            cursor->calls = flow_calls_in_file(cursor->db, cursor->files.items[cursor->next_file++],
                                               &cursor->arena);
            cursor->next_call = 0;
        } else {
            break;
        }
    }
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int column, const char *plan, int count,
                 sqlite3_value **values)
{
    struct cursor *cursor = (struct cursor *)base;
    struct db_rows *row =
        count ? db_query(cursor->db, column == COLUMN_PATH ? FILES_AT : FILES_CALLING, "s",
                         sqlite3_value_text(values[0]))
              : db_query(cursor->db, ALL_FILES, "");

    (void)plan;
    cursor->files.count = cursor->calls.count = cursor->facts.count = cursor->next_file = 0;
    while (db_next(row))
        VEC_PUSH(&cursor->files, db_int(row, 0));
    return advance(base);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *out, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    const struct flow_call *call = &cursor->calls.items[cursor->next_call - 1];
    const struct flow_fact *fact = &cursor->facts.items[cursor->fact];
    const char *const texts[COLUMN_ASSUMES + 1] = {[COLUMN_TREE] = call->place.tree,
                                                   [COLUMN_PATH] = call->place.path,
                                                   [COLUMN_CALLER] = call->place.function,
                                                   [COLUMN_CALLEE] = call->callee,
                                                   [COLUMN_TYPE] = fact_type_names[fact->type],
                                                   [COLUMN_KEY] = fact->key,
                                                   [COLUMN_VALUE] = fact->value,
                                                   [COLUMN_SYMBOLIC] = fact->symbolic};

    if (column == COLUMN_LINE || column == COLUMN_COLUMN)
        sqlite3_result_int64(out, column == COLUMN_LINE ? call->place.line : call->place.column);
    else if (column == COLUMN_PARAM && fact->param >= 0)
        sqlite3_result_int(out, fact->param);
    else if (column == COLUMN_ASSUMES)
        sqlite3_result_int(out, fact->assumes_indexed_callers);
    else
        sqlite3_result_text(out, texts[column], -1, SQLITE_TRANSIENT);
    return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *out)
{
    *out = ((struct cursor *)base)->row;
    return SQLITE_OK;
}

void flow_add_facts_table(struct db *db)
{
    static const sqlite3_module MODULE = {.xConnect = connect_table,
                                          .xDisconnect = disconnect_table,
                                          .xBestIndex = choose_plan,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start,
                                          .xNext = advance,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_row_id};

    sqlite3_create_module(db_handle(db), "facts", &MODULE, db);
    /* Connecting declares a table, which an authorizer that is set later would refuse. */
    db_script(db, "SELECT 1 FROM facts LIMIT 0");
}
