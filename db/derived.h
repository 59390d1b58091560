/* What the analysis derives from the IR, in the tables of db/schema_flow.sql, is a cache. It has no
 * format version and no migrations. It is stamped with a fingerprint of the sources that lay it
 * out and fill it (see the Makefile), and made again when that differs. */
#ifndef DB_DERIVED_H
#define DB_DERIVED_H

#include "db/db.h"

bool derived_is_current(struct db *db);

/* Drops all that db/schema.sql does not make, and makes this program's tables, empty. Run the
 * analysis before the transaction is committed. */
void derived_reset(struct db *db);

/* In place of that analysis: the next reader that needs it will run it. */
void derived_mark_stale(struct db *db);

/* For db/ itself: has a new, read-only connection load only what db/schema.sql makes. Parsing the
 * rest of the schema would be a fifth of a small question's time. */
void derived_leave_unread(struct db *db);

#endif
