/* Joins a module to its kernel, as the module loader would.
 *
 * A module's tree has its own symbols for all that the kernel's headers declare. Those that name a
 * function or variable of the kernel, or a member that holds functions, are bound to the kernel's
 * tree: so the module's calls lead there, and the kernel's calls through its ops lead back. */
#ifndef DB_IMPORTS_H
#define DB_IMPORTS_H

#include "db/db.h"

/* Replaces the module's earlier imports. A `kernel_id` of 0 leaves none. */
void db_bind_imports(struct db *db, int64_t module_id, int64_t kernel_id);

#endif
