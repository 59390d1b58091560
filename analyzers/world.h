/* Which side of the system call a tree lies on. */
#ifndef ANALYZERS_WORLD_H
#define ANALYZERS_WORLD_H

#include "db/db.h"
#include "model/model.h"

/* By the names that it uses. Kernel code also comes as a plain folder: a module, or a reduced case.
 */
bool uses_kernel_api(struct db *db, const struct model *model, int64_t tree_id);

#endif
