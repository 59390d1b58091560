/* Changing an index: whole or not at all. Readers see the old state until db_update_commit(). */
#ifndef DB_UPDATE_H
#define DB_UPDATE_H

#include "db/db.h"

struct db_update {
    struct db *db; /* inside a transaction */
    /* The database was damaged. This one replaces it, and has its trees and rule files if they
     * could be had, but no files yet: index every tree. */
    bool is_repair;
    bool is_unchecked; /* it was too large for CHECK_IF_SMALL */
    char *path;
    char *aside; /* where a new database is built, or NULL */
    int lock;
    int64_t pages_before; /* of a database that is changed in place; else 0 */
};

/* Takes the writer's lock, waiting for another `index` and saying so on stderr; then opens,
 * migrates or creates the database. What is derived may then be empty (db/derived.h), so analyse
 * before the commit. The path ":memory:" gives a private database, for tests. */
bool db_update_begin(struct db_update *update, const char *path, struct error *err);

enum page_check {
    CHECK_NEVER,
    CHECK_IF_SMALL, /* for a whole kernel, it takes longer than an update */
    CHECK_ALWAYS
};

/* The same, but checks every page first, and takes damage as a reason to start anew. */
bool db_update_begin_repairing(struct db_update *update, const char *path, enum page_check check,
                               struct error *err);
/* Makes up for a check that was left out. False if the database is damaged. */
bool db_update_check_pages(struct db_update *update);
/* The same for a new database at `path` that starts as a copy of `original`, of any version. That
 * comes from db_open(), and is good only for db_close() afterwards. */
bool db_update_begin_copy(struct db_update *update, struct db *original, const char *path,
                          struct error *err);

/* Takes the lock alone, and leaves `db` NULL. End it with db_update_abandon(), even if it fails. */
bool db_update_lock(struct db_update *update, const char *path, struct error *err);

/* Between two large steps: hands back the memory that the first has used. */
void db_update_release_memory(struct db_update *update);

/* Each ends the update and closes `update->db`. */
bool db_update_commit(struct db_update *update, struct error *err);
void db_update_abandon(struct db_update *update);

#endif
