/* The format version of a database, and whether a file is one. */
#ifndef DB_FORMAT_H
#define DB_FORMAT_H

#include "db/db.h"

enum {
    DB_FORMAT_VERSION = 2
};

/* Whether the file is or was an index, damaged or not. Ask only while this process has no
 * connection to it: closing the file drops SQLite's locks. */
bool db_is_ours(const char *path, struct error *err);

/* The version of an open database. 0, with the reason in `err`, if it is damaged or too new. */
int db_format_version(struct db *db, struct error *err);

/* Makes the tables of an empty database. */
void db_format_create(struct db *db);

#endif
