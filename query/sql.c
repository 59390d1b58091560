/* A read-only connection still allows ATTACH, VACUUM INTO, PRAGMA and temporary tables, so an
 * authorizer lets through only what a SELECT needs. */
#include "query/sql.h"

#include <sqlite3.h>
#include <string.h>

#include "db/flow.h"

/* They only describe the schema, and each is also a table: pragma_table_info(). */
static const char *const PRAGMAS[] = {"table_info",       "table_xinfo",  "table_list",
                                      "index_list",       "index_info",   "index_xinfo",
                                      "foreign_key_list", "function_list"};

static bool is_harmless_pragma(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PRAGMAS); i++)
        if (!sqlite3_stricmp(name, PRAGMAS[i]))
            return true;
    return false;
}

/* The first use of such a function declares a table, which the authorizer would refuse. */
static void declare_table_functions(struct query *query)
{
    db_script(query->db, "SELECT 1 FROM json_each('[]'), json_tree('[]')");
    for (size_t i = 0; i < COUNT_OF(PRAGMAS); i++)
        db_script(query->db,
                  arena_printf(&query->arena, "SELECT 1 FROM pragma_%s LIMIT 0", PRAGMAS[i]));
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): SQLite chose them */
static int allow_reading(void *context, int action, const char *first, const char *second,
                         const char *database, const char *view)
{
    (void)context, (void)database, (void)view;
    if (action == SQLITE_PRAGMA)
        return is_harmless_pragma(first) ? SQLITE_OK : SQLITE_DENY;
    if (action == SQLITE_FUNCTION)
        return sqlite3_stricmp(second, "load_extension") &&
                       sqlite3_stricmp(second, "fts3_tokenizer")
                   ? SQLITE_OK
                   : SQLITE_DENY;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE
               ? SQLITE_OK
               : SQLITE_DENY;
}

static const char *hexadecimal(struct arena *arena, sqlite3_stmt *statement, int column)
{
    const unsigned char *bytes = sqlite3_column_blob(statement, column);
    struct strbuf text = {0};

    for (int i = 0; i < sqlite3_column_bytes(statement, column); i++)
        strbuf_printf(&text, "%02x", bytes[i]);
    return strbuf_finish(&text, arena);
}

static struct sql_cell read_cell(struct arena *arena, sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    struct sql_cell cell = {.column = sqlite3_column_name(statement, column), .type = SQL_TEXT};

    if (type == SQLITE_NULL) {
        cell.type = SQL_NULL;
    } else if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
        cell.type = type == SQLITE_INTEGER ? SQL_INTEGER : SQL_REAL;
        cell.integer = sqlite3_column_int64(statement, column);
        cell.real = sqlite3_column_double(statement, column);
    }
    cell.text = type == SQLITE_BLOB ? hexadecimal(arena, statement, column)
                                    : (const char *)sqlite3_column_text(statement, column);
    if (!cell.text)
        cell.text = "";
    cell.length = (size_t)sqlite3_column_bytes(statement, column) * (type == SQLITE_BLOB ? 2 : 1);
    return cell;
}

static bool explain_failure(sqlite3 *handle, struct error *err)
{
    const char *message = sqlite3_errmsg(handle);

    if (sqlite3_errcode(handle) == SQLITE_AUTH || strstr(message, "authoriz") ||
        starts_with(message, "cannot modify"))
        return error_set(err, "sql: only SELECT is allowed, on this index alone");
    return error_set(err, "sql: %s", message);
}

static bool prepare_one(sqlite3 *handle, const char *sql, sqlite3_stmt **statement,
                        struct error *err)
{
    sqlite3_stmt *second = NULL;

    if (sqlite3_prepare_v2(handle, sql, -1, statement, &sql) != SQLITE_OK)
        return explain_failure(handle, err);
    if (!*statement)
        return error_set(err, "sql: the query is empty");
    bool has_more = sqlite3_prepare_v2(handle, sql, -1, &second, NULL) != SQLITE_OK || second;
    sqlite3_finalize(second);
    if (has_more)
        return error_set(err, "sql: give one statement at a time");
    return sqlite3_stmt_readonly(*statement) ||
           error_set(err, "sql: only SELECT is allowed, on this index alone");
}

bool query_sql(struct query *query, const char *sql,
               bool (*take_row)(void *context, const struct sql_cell *cells, size_t count),
               void *context, struct error *err)
{
    sqlite3 *handle = db_handle(query->db);
    sqlite3_stmt *statement = NULL;
    struct arena row = {0};
    int outcome = SQLITE_DONE;

    flow_add_facts_table(query->db);
    declare_table_functions(query);
    sqlite3_set_authorizer(handle, allow_reading, NULL);
    bool ok = prepare_one(handle, sql, &statement, err);
    for (bool wanted = ok; wanted && (outcome = sqlite3_step(statement)) == SQLITE_ROW;) {
        int count = sqlite3_column_count(statement);
        struct sql_cell *cells = ARENA_ARRAY(&row, struct sql_cell, (size_t)count);
        for (int column = 0; column < count; column++)
            cells[column] = read_cell(&row, statement, column);
        wanted = take_row(context, cells, (size_t)count);
        arena_reset(&row);
    }
    if (outcome != SQLITE_DONE && outcome != SQLITE_ROW)
        ok = explain_failure(handle, err);
    if (outcome == SQLITE_CORRUPT)
        db_note_damage(query->db);
    sqlite3_finalize(statement);
    sqlite3_set_authorizer(handle, NULL, NULL);
    arena_free(&row);
    return ok;
}
