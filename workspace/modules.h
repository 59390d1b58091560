/* Which kernel of an index each of its modules belongs to. */
#ifndef WORKSPACE_MODULES_H
#define WORKSPACE_MODULES_H

#include "db/db.h"

/* Binds each module (db/imports.h) to the kernel at its --kernel-dir, or at the `source` link
 * there; failing that, to the only kernel. If that leaves a choice, it binds to none and says so.
 */
bool bind_modules(struct db *db, struct error *err);

#endif
