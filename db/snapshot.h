/* For a reader that stays for hours. While it holds its snapshot, the log of updates cannot be
 * folded into the database, and only grows. */
#ifndef DB_SNAPSHOT_H
#define DB_SNAPSHOT_H

#include "db/db.h"

/* Lets go of the snapshot that db_open() took. Nothing may be read until db_resume(). */
void db_pause(struct db *db);
/* Takes a new one. `stamp` is db_stamp() from before db_open(). False if the index has changed
 * since, or the connection has failed: open it again. */
bool db_resume(struct db *db, uint64_t stamp);

/* Folds the log into the database, as far as readers allow; it waits for none. Hold the writer's
 * lock, and no connection to that file. */
void db_empty_log(const char *path);

/* Changes with every update, and when the file is replaced; 0 if there is no file. */
uint64_t db_stamp(const char *path);

#endif
