/* For a reader that stays for hours. While it holds its snapshot, the log of updates cannot be
 * folded into the database, and only grows. */
#ifndef DB_SNAPSHOT_H
#define DB_SNAPSHOT_H

#include "db/db.h"

/* Lets go of the snapshot that db_open() took, and returns a number for its state. Nothing may be
 * read until db_resume(). */
int64_t db_pause(struct db *db);
/* Takes a new snapshot. False if it may hold anything else: open the index again. */
bool db_resume(struct db *db, int64_t state);

/* Folds the log into the database, as far as readers allow; it waits for none. Hold the writer's
 * lock, and no connection to that file. */
void db_empty_log(const char *path);

/* Changes with every update, and when the file is replaced; 0 if there is no file. It costs no
 * more than two looks at the folder. */
uint64_t db_stamp(const char *path);

#endif
