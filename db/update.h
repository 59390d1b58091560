/* Changing an index: whole or not at all. Readers see the old state until db_update_commit(). */
#ifndef DB_UPDATE_H
#define DB_UPDATE_H

#include "db/db.h"

struct db_update {
    struct db *db; /* inside a transaction */
    bool is_new;   /* there was no database: this one is built aside, and empty so far */
    char *path;
    int lock;
};

/* Takes the writer's lock, waiting for another `index` and saying so on stderr; then opens,
 * migrates or creates the database. The path ":memory:" gives a private one, for tests. */
bool db_update_begin(struct db_update *update, const char *path, struct error *err);

/* Between two large steps: hands back the memory that the first has used. */
void db_update_release_memory(struct db_update *update);

/* Each ends the update and closes `update->db`. */
bool db_update_commit(struct db_update *update, struct error *err);
void db_update_abandon(struct db_update *update);

#endif
