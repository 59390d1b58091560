/* The format version, and the way from an older one to this. */
#ifndef DB_FORMAT_H
#define DB_FORMAT_H

#include "base/assets.h"
#include "db/db.h"

enum {
    DB_FORMAT_VERSION = 1
};

/* The version of an open database. 0, with the reason in `err`, if it is foreign, damaged or
 * newer than `newest`. */
int db_format_version(struct db *db, int newest, struct error *err);

/* Makes the tables of an empty database. */
void db_format_create(struct db *db);

/* Brings a database to version `target` inside the caller's transaction. The step to version N is
 * the script "db/migrations/N.sql" among `scripts`, a list like `assets`. */
bool db_format_migrate(struct db *db, int target, const struct asset *scripts, struct error *err);

#endif
