/* What the user chose: the trees with their options, and the rule files. All else can be made again
 * from these, so the work folder keeps a spare copy of them. */
#ifndef DB_SETTINGS_H
#define DB_SETTINGS_H

#include "db/db.h"

/* Adds those of `from`, which has any format version, to an empty database. The trees get new ids.
 * False, with nothing added, if they cannot be read. */
bool settings_copy(struct db *from, struct db *to);

/* A failure costs only the spare copy. */
void settings_keep_spare(struct db *db);

/* For the empty database that replaces a damaged one: takes them from that, else from the spare
 * copy. False if neither can be read. */
bool settings_salvage(struct db *db);

#endif
