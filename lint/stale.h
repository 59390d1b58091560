/* Whether the index still describes the sources. */
#ifndef LINT_STALE_H
#define LINT_STALE_H

#include "db/db.h"

/* The path of a source file whose text on disk is not the indexed one; NULL if there is none.
 * A file that cannot be read does not count: an index may be used without its trees. */
const char *first_stale_file(struct db *db, struct arena *arena);

#endif
