/* Asks each hot question of an empty index, then has SQLite explain every statement that was
 * prepared for it. None may go through a whole table. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <sqlite3.h>
#include <string.h>

#include "db/update.h"
#include "query/call_graph.h"
#include "query/refs.h"
#include "query/search.h"
#include "query/text.h"

static const struct query_tree tree = {.id = 1, .name = "tree", .root = "/", .kind = "folder"};
static const struct query_file file = {.id = 1, .tree = &tree, .path = "a.c"};

/* The list of trees is short. A constant row is no table, nor is one row's array of uses. */
static bool is_full_scan(const char *step)
{
    return (starts_with(step, "SCAN") && !starts_with(step, "SCAN tree") &&
            !starts_with(step, "SCAN CONSTANT") && !starts_with(step, "SCAN u VIRTUAL")) ||
           strstr(step, "AUTOMATIC");
}

static bool scans(sqlite3 *handle, const char *sql)
{
    char *text = sqlite3_mprintf("EXPLAIN QUERY PLAN %s", sql);
    sqlite3_stmt *plan;
    bool found = false;

    assert_int_equal(sqlite3_prepare_v2(handle, text, -1, &plan, NULL), SQLITE_OK);
    while (sqlite3_step(plan) == SQLITE_ROW)
        found |= is_full_scan((const char *)sqlite3_column_text(plan, 3));
    sqlite3_finalize(plan);
    sqlite3_free(text);
    return found;
}

static void ask_about(struct query *query, enum symbol_kind kind)
{
    const struct symbol symbol = {.id = 1, .tree = &tree, .name = "f", .label = "f", .kind = kind};

    main_definition(query, &symbol);
    symbols_owned_by(query, &symbol);
    references_of(query, &symbol);
    calls_to(query, &symbol);
    calls_in(query, &symbol);
    implementation_of(query, &symbol);
    implementations_of(query, &symbol);
    call_edges(query, &symbol, UPWARDS);
    call_edges(query, &symbol, DOWNWARDS);
}

static void ask_everything(struct query *query)
{
    const struct place place = {&file, 1, 1};
    symbol_vec found = {0};
    struct error err;

    ask_about(query, KIND_FUNCTION);
    ask_about(query, KIND_MEMBER);
    ask_about(query, KIND_MACRO);
    symbols_named(query, "f");
    query_symbol(query, 2);
    query_file(query, 2);
    query_line(query, &place);
    symbols_at(query, &place);
    function_around(query, &(struct reference){place, &(struct symbol){.id = 1}});
    definitions_in_file(query, &file);
    query_calls_in_file(query, &file, false);
    search_symbols(query, &(struct name_pattern){"ib_", PATTERN_PREFIX}, &found, &err);
    flow_acquisitions(query->db, "lock", &query->arena);
    flow_calls_under(query->db, "lock", &query->arena);
}

static void hot_queries_use_an_index(void **state)
{
    struct db_update update;
    struct error err;
    unsigned checked = 0;

    (void)state;
    assert_true(db_update_begin(&update, ":memory:", &err));
    sqlite3 *handle = db_handle(update.db);
    sqlite3_stmt *older = sqlite3_next_stmt(handle, NULL);
    struct query *query = query_open(update.db);
    ask_everything(query);
    assert_true(db_ok(update.db, &err));

    assert_true(scans(handle, "SELECT * FROM ref WHERE role = 1"));
    for (sqlite3_stmt *statement = sqlite3_next_stmt(handle, NULL); statement != older;
         statement = sqlite3_next_stmt(handle, statement), checked++)
        if (scans(handle, sqlite3_sql(statement)))
            fail_msg("reads a whole table: %s", sqlite3_sql(statement));
    assert_true(checked > 20);
    query_close(query);
    db_update_abandon(&update);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(hot_queries_use_an_index)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
