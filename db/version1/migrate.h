/* The way from format version 1. */
#ifndef DB_VERSION1_MIGRATE_H
#define DB_VERSION1_MIGRATE_H

#include "db/db.h"

/* Fills the empty database `db` with all of `old` but what is derived. It reads no source file. */
bool migrate_version1(struct db *old, struct db *db, struct error *err);

#endif
