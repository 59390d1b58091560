/* Opening an index that another version of the program wrote. */
#ifndef WORKSPACE_UPGRADE_H
#define WORKSPACE_UPGRADE_H

#include "db/db.h"

/* Like db_open(), but the database has this program's format and, if `needs_derived`, its layout
 * of what is derived. It is migrated and analysed again if need be, from what it stores alone. If
 * it cannot be written, a temporary copy is. Call it before any thread starts. */
struct db *open_upgraded(const char *path, bool needs_derived, struct error *err);
/* Whether that would take its time, for an index that is needed whole. */
bool needs_upgrade(const char *path);

#endif
