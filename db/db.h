/* A connection to the index, and its statements.
 *
 * A failure is sticky, as on a stdio stream: after one, queries give no rows and changes do
 * nothing. So code runs its statements straight through and asks db_ok() before it trusts or
 * prints the outcome.
 *
 *     static const char FILES_OF_TREE[] = "SELECT path FROM file WHERE tree_id = ? ORDER BY path";
 *
 *     for (struct db_rows *row = db_query(db, FILES_OF_TREE, "l", tree); db_next(row);)
 *         puts(db_text(row, 0));
 *     return db_ok(db, err);
 *
 * A connection belongs to one thread at a time. */
#ifndef DB_DB_H
#define DB_DB_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/strbuf.h"

struct db;
struct db_rows;
struct sqlite3;

/* Saves a short process some time. It must come before anything else here. */
void db_prepare_process(void);

/* Opens an index for reading. The connection sees one state until it is closed, whatever `index`
 * publishes meanwhile. Says so if the file is missing, foreign, damaged or too new. It may be of an
 * older format (db/format.h), which workspace/ sees to. */
struct db *db_open(const char *path, struct error *err);
/* Likewise, and quicker, for a reader that needs only the tables and views of db/schema.sql. */
struct db *db_open_without_derived(const char *path, struct error *err);
void db_close(struct db *db);

/* For a reader of most pages, many times and in no order. */
void db_map_file(struct db *db);

const char *db_path(const struct db *db);
/* The file that is open, for a second connection: it is another if db_path() was copied. */
const char *db_location(const struct db *db);
/* The folder for work files, beside the database; it may not exist yet. */
char *db_work_folder(struct arena *arena, const char *db_path);
struct sqlite3 *db_handle(struct db *db);

/* For db/ itself: rows that never change and are read often, kept until db_close(). */
struct db_memory {
    struct map body_places; /* by the body's id */
    struct map chain_links; /* of db/brief_chain.c */
    int64_t piece_id;       /* the last piece of text that was read */
    struct strbuf piece;
    struct arena arena;
};

struct db_memory *db_memory(struct db *db);

/* False, with the first failure in `err`, if there was one. */
bool db_ok(const struct db *db, struct error *err);
/* Whether that failure was a damaged file. */
bool db_is_damaged(const struct db *db);
/* Such a failure, for what is stored but does not decode. */
void db_note_damage(struct db *db);

/* Binds and starts a statement. `sql` must be a constant: it is prepared once and found again by
 * its address. The same statement may be running several times. `types` has a letter for each
 * argument, and strings and blobs must stay valid while rows are read:
 *
 *     i  int or unsigned      l  int64_t       n  int64_t id, NULL if it is 0
 *     s  string, or NULL      t  text: pointer and size_t      b  blob: pointer and size_t */
struct db_rows *db_query(struct db *db, const char *sql, const char *types, ...);
/* Moves to the next row. At the end it returns false and releases the statement. */
bool db_next(struct db_rows *rows);
/* Releases a statement before its end. */
void db_stop(struct db_rows *rows);

/* Columns count from 0. Pointers are valid until the next db_next(). */
int64_t db_int(struct db_rows *rows, int column);
bool db_is_null(struct db_rows *rows, int column);
const char *db_text(struct db_rows *rows, int column);
/* A copy in `arena`, or NULL for NULL. */
char *db_copy(struct db_rows *rows, int column, struct arena *arena);
const void *db_blob(struct db_rows *rows, int column, size_t *length);

/* Runs a statement that gives no rows. */
void db_run(struct db *db, const char *sql, const char *types, ...);
/* The first column of the first row; 0 if there is none. */
int64_t db_scalar(struct db *db, const char *sql, const char *types, ...);
/* Runs several statements without arguments. */
void db_script(struct db *db, const char *sql);

/* For a process that writes only what it will remove: no later connection waits for the disk. */
void db_forgo_durability(void);
bool db_is_durable(void);

enum db_access {
    DB_READ_ONLY,
    DB_READ_QUICK,  /* fails unless the lock files are there, and does not rewrite them */
    DB_READ_FROZEN, /* takes no locks, for a folder that cannot be written */
    DB_READ_WRITE,
};

/* For db/ itself: any SQLite file, whatever its tables. A new one gets page checksums. */
struct db *db_connect(const char *path, enum db_access access, struct error *err);
bool db_has_checksums(struct db *db);
/* Has SQLite read every page that is in use. What it finds wrong is a failure of `db`. */
void db_check_structure(struct db *db);
/* Writes a compact copy to a new file. `db` has checksums, and is outside any transaction. */
void db_copy_to(struct db *db, const char *path);
/* Each page that the cache takes costs a page fault, and those are a fifth of a small question's
 * time. This keeps the cache tiny until many rows were read. */
void db_start_small(struct db *db);
/* Takes over a connection that was made in another way. */
struct db *db_of_handle(struct sqlite3 *handle, const char *path);
/* The name that db_path() and messages give, for a file that is built under another. */
void db_set_path(struct db *db, const char *path);

#endif
