/* Each SQL constant has a stack of idle prepared statements, so a query may nest within itself. */
#include "db/db.h"

#include <assert.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "base/strbuf.h"
#include "base/vec.h"
#include "db/checksums.h"

enum {
    BUSY_TIMEOUT_MS = 30000,
    ROWS_OF_SMALL_QUESTION = 600,
};

struct db_rows {
    struct db *db;
    const char *sql;
    sqlite3_stmt *statement; /* NULL if it could not be prepared */
    struct db_rows *next_idle;
    bool running;
};

struct db {
    sqlite3 *handle;
    const char *path, *location;
    struct arena arena;
    struct map idle; /* by the address of the SQL */
    struct db_memory memory;
    VEC(struct db_rows *) statements;
    unsigned rows_until_growth; /* 0 once the cache has its full size */
    bool failed, is_damaged;
    struct error failure;
};

void db_note_damage(struct db *db)
{
    if (db->failed)
        return;
    db->failed = db->is_damaged = true;
    error_set(&db->failure, "%s is damaged: `rdmaxref index` repairs it", db->path);
}

static void note_failure(struct db *db)
{
    const char *cause = sqlite3_errmsg(db->handle);
    int code = sqlite3_errcode(db->handle) & 0xff, system_error = sqlite3_system_errno(db->handle);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        db_note_damage(db);
    if (db->failed)
        return;
    db->failed = true;
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_error)
        error_set(&db->failure, "%s: %s (%s)", db->path, cause, strerror(system_error));
    else
        error_set(&db->failure, "%s: %s", db->path, cause);
}

bool db_ok(const struct db *db, struct error *err)
{
    return !db->failed || error_set(err, "%s", db->failure.message);
}

bool db_is_damaged(const struct db *db)
{
    return db->is_damaged;
}

/* A URI, because a plain name that starts with "file:" would be taken for one. */
static char *uri_of(struct arena *arena, const char *path, const char *parameters)
{
    struct strbuf uri = {0};
    strbuf_puts(&uri, path[0] == '/' ? "file://" : "file:");
    for (const char *next = path; *next; next++) {
        if (strchr("%?#", *next))
            strbuf_printf(&uri, "%%%02x", *next);
        else
            strbuf_putc(&uri, *next);
    }
    strbuf_puts(&uri, parameters);
    return strbuf_finish(&uri, arena);
}

static bool is_durable = true;

void db_forgo_durability(void)
{
    is_durable = false;
}

bool db_is_durable(void)
{
    return is_durable;
}

struct db *db_connect(const char *path, enum db_access access, struct error *err)
{
    struct db *db = xcalloc(1, sizeof *db);
    db->path = db->location = arena_strdup(&db->arena, path);

    int flags =
        access == DB_READ_WRITE ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    const char *uri = uri_of(&db->arena, path,
                             access == DB_READ_FROZEN  ? "?immutable=1"
                             : access == DB_READ_QUICK ? "?readonly_shm=1"
                                                       : "");
    if (sqlite3_open_v2(uri, &db->handle, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                        checksums_vfs())) {
        note_failure(db);
        db_ok(db, err);
        db_close(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    if (access != DB_READ_WRITE)
        return db;
    if (!holds_something(path))
        checksums_start(db->handle);
    db_script(db, is_durable ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = OFF");
    return db;
}

void db_close(struct db *db)
{
    if (!db)
        return;
    VEC_EACH (rows, &db->statements)
        sqlite3_finalize((*rows)->statement);
    sqlite3_close(db->handle);
    VEC_FREE(&db->statements);
    map_free(&db->idle);
    map_free(&db->memory.body_places);
    map_free(&db->memory.chain_links);
    strbuf_free(&db->memory.piece);
    arena_free(&db->memory.arena);
    arena_free(&db->arena);
    free(db);
}

bool db_has_checksums(struct db *db)
{
    return checksums_are_kept(db->handle);
}

void db_check_structure(struct db *db)
{
    if (!db_scalar(db, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", ""))
        db_note_damage(db);
}

void db_copy_to(struct db *db, const char *path)
{
    db_run(db, "VACUUM INTO ?", "s", uri_of(&db->arena, path, ""));
}

struct db *db_of_handle(struct sqlite3 *handle, const char *path)
{
    struct db *db = xcalloc(1, sizeof *db);
    db->handle = handle;
    db_set_path(db, path);
    return db;
}

const char *db_path(const struct db *db)
{
    return db->path;
}

const char *db_location(const struct db *db)
{
    return db->location;
}

void db_set_path(struct db *db, const char *path)
{
    db->path = arena_strdup(&db->arena, path);
}

char *db_work_folder(struct arena *arena, const char *db_path)
{
    return arena_printf(arena, "%s.work", db_path);
}

void db_start_small(struct db *db)
{
    db_script(db, "PRAGMA cache_size = 12");
    db->rows_until_growth = ROWS_OF_SMALL_QUESTION;
}

void db_map_file(struct db *db)
{
    db_script(db, "PRAGMA mmap_size = 2000000000");
}

static void grow_cache(struct db *db)
{
    db->rows_until_growth = 0;
    db_script(db, "PRAGMA cache_size = -8000");
}

struct db_memory *db_memory(struct db *db)
{
    return &db->memory;
}

struct sqlite3 *db_handle(struct db *db)
{
    if (db->rows_until_growth)
        grow_cache(db);
    return db->handle;
}

static struct db_rows *take_statement(struct db *db, const char *sql)
{
    struct map_entry *idle = map_entry(&db->idle, (uintptr_t)sql);
    struct db_rows *rows = idle->value;
    if (rows) {
        idle->value = rows->next_idle;
    } else {
        rows = ARENA_NEW(&db->arena, struct db_rows);
        *rows = (struct db_rows){.db = db, .sql = sql};
        VEC_PUSH(&db->statements, rows);
        if (!db->failed && sqlite3_prepare_v2(db->handle, sql, -1, &rows->statement, NULL))
            note_failure(db);
    }
    rows->running = true;
    return rows;
}

static int bind_one(sqlite3_stmt *statement, int index, char type, va_list *args)
{
    if (type == 'i')
        return sqlite3_bind_int(statement, index, va_arg(*args, int));
    if (type == 'l' || type == 'n') {
        int64_t number = va_arg(*args, int64_t);
        return number || type == 'l' ? sqlite3_bind_int64(statement, index, number)
                                     : sqlite3_bind_null(statement, index);
    }
    const char *bytes = va_arg(*args, const char *);
    if (type == 's')
        return sqlite3_bind_text(statement, index, bytes, -1, SQLITE_STATIC);

    assert(type == 't' || type == 'b');
    size_t length = va_arg(*args, size_t);
    if (!bytes)
        bytes = "";
    return type == 't'
               ? sqlite3_bind_text64(statement, index, bytes, length, SQLITE_STATIC, SQLITE_UTF8)
               : sqlite3_bind_blob64(statement, index, bytes, length, SQLITE_STATIC);
}

static struct db_rows *start(struct db *db, const char *sql, const char *types, va_list *args)
{
    struct db_rows *rows = take_statement(db, sql);
    for (int i = 0; types[i] && !db->failed; i++)
        if (bind_one(rows->statement, i + 1, types[i], args) != SQLITE_OK)
            note_failure(db);
    return rows;
}

struct db_rows *db_query(struct db *db, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    struct db_rows *rows = start(db, sql, types, &args);
    va_end(args);
    return rows;
}

bool db_next(struct db_rows *rows)
{
    if (rows->db->rows_until_growth && !--rows->db->rows_until_growth)
        grow_cache(rows->db);
    if (rows->running && !rows->db->failed) {
        int result = sqlite3_step(rows->statement);
        if (result == SQLITE_ROW)
            return true;
        if (result != SQLITE_DONE)
            note_failure(rows->db);
    }
    db_stop(rows);
    return false;
}

void db_stop(struct db_rows *rows)
{
    if (!rows->running)
        return;
    rows->running = false;
    sqlite3_reset(rows->statement);
    struct map_entry *idle = map_entry(&rows->db->idle, (uintptr_t)rows->sql);
    rows->next_idle = idle->value;
    idle->value = rows;
}

int64_t db_int(struct db_rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

bool db_is_null(struct db_rows *rows, int column)
{
    return sqlite3_column_type(rows->statement, column) == SQLITE_NULL;
}

const char *db_text(struct db_rows *rows, int column)
{
    return (const char *)sqlite3_column_text(rows->statement, column);
}

char *db_copy(struct db_rows *rows, int column, struct arena *arena)
{
    const char *text = db_text(rows, column);
    return text ? arena_strdup(arena, text) : NULL;
}

const void *db_blob(struct db_rows *rows, int column, size_t *length)
{
    const void *bytes = sqlite3_column_blob(rows->statement, column);
    *length = sqlite3_column_bytes(rows->statement, column);
    return bytes ? bytes : "";
}

static int64_t first_value(struct db_rows *rows)
{
    int64_t value = db_next(rows) ? db_int(rows, 0) : 0;
    db_stop(rows);
    return value;
}

void db_run(struct db *db, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    first_value(start(db, sql, types, &args));
    va_end(args);
}

int64_t db_scalar(struct db *db, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    int64_t value = first_value(start(db, sql, types, &args));
    va_end(args);
    return value;
}

void db_script(struct db *db, const char *sql)
{
    if (!db->failed && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}
