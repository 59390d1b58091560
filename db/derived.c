#include "db/derived.h"

#include <sqlite3.h>
#include <string.h>

#include "base/assets.h"
#include "base/vec.h"
#include "derived_layout.h"

static const char LAYOUT[] = "SELECT layout FROM derived";
static const char SET_LAYOUT[] = "INSERT OR REPLACE INTO derived VALUES (1, ?)";
static const char FORGET_LAYOUT[] = "DELETE FROM derived";
static const char READ_SCHEMA[] = "SELECT count(*) FROM sqlite_schema";
static const char DROPS[] = "SELECT format('DROP %s \"%w\"', type, name) FROM sqlite_schema"
                            " WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
                            "   AND NOT instr(?, format('CREATE %s %s ', upper(type), name))";

enum {
    TABLE_NAME_COLUMN = 2 /* of sqlite_schema; an index has its table's name there */
};

bool derived_is_current(struct db *db)
{
    return db_scalar(db, LAYOUT, "") == DERIVED_LAYOUT;
}

void derived_reset(struct db *db)
{
    struct arena arena = {0};
    string_vec drops = {0};
    const char *lasting = asset_find("db/schema.sql")->text;
    for (struct db_rows *row = db_query(db, DROPS, "s", lasting); db_next(row);)
        VEC_PUSH_IN(&arena, &drops, db_copy(row, 0, &arena));
    VEC_EACH (drop, &drops)
        db_script(db, *drop);
    db_script(db, asset_find("db/schema_views.sql")->text);
    db_script(db, asset_find("db/schema_flow.sql")->text);
    db_run(db, SET_LAYOUT, "l", (int64_t)DERIVED_LAYOUT);
    arena_free(&arena);
}

void derived_mark_stale(struct db *db)
{
    db_run(db, FORGET_LAYOUT, "");
}

struct schema_filter {
    string_vec lasting; /* in db/schema.sql, each table's and view's name and what follows it */
    int longest_sql;
};

static bool is_lasting(const struct schema_filter *filter, const char *name)
{
    size_t length = strlen(name);
    VEC_EACH (text, &filter->lasting)
        if (**text == *name && !strncmp(*text, name, length) && (*text)[length] == ' ')
            return true;
    return false;
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): SQLite chose them */
static int filter_row(unsigned event, void *context, void *statement, void *unused)
{
    (void)event, (void)unused;
    const struct schema_filter *filter = context;
    const char *name = (const char *)sqlite3_column_text(statement, TABLE_NAME_COLUMN);
    sqlite3_limit(sqlite3_db_handle(statement), SQLITE_LIMIT_SQL_LENGTH,
                  name && !is_lasting(filter, name) ? 0 : filter->longest_sql);
    return 0;
}

/* With a writable schema, SQLite passes over the rows of sqlite_schema that it cannot parse. So as
 * it comes to one that is not wanted, no statement is short enough. It passes over a damaged page
 * of them too, which is why they are read once more. */
void derived_leave_unread(struct db *db)
{
    sqlite3 *handle = db_handle(db);
    struct schema_filter filter = {.longest_sql =
                                       sqlite3_limit(handle, SQLITE_LIMIT_SQL_LENGTH, -1)};
    for (const char *at = asset_find("db/schema.sql")->text; (at = strstr(at, "\nCREATE ")); at++)
        if (starts_with(at, "\nCREATE TABLE ") || starts_with(at, "\nCREATE VIEW "))
            VEC_PUSH(&filter.lasting, strchr(at + strlen("\nCREATE "), ' ') + 1);

    sqlite3_db_config(handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, true, NULL);
    sqlite3_trace_v2(handle, SQLITE_TRACE_ROW, filter_row, &filter);
    sqlite3_table_column_metadata(handle, NULL, "tree", NULL, NULL, NULL, NULL, NULL, NULL);
    sqlite3_trace_v2(handle, 0, NULL, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, false, NULL);
    sqlite3_limit(handle, SQLITE_LIMIT_SQL_LENGTH, filter.longest_sql);
    VEC_FREE(&filter.lasting);
    db_run(db, READ_SCHEMA, "");
}
