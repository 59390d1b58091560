/* Indexing as `index` does it, for the commands that take sources. */
#ifndef CLI_INDEXING_H
#define CLI_INDEXING_H

#include "cli/command.h"

/* Indexes and analyses the trees that the arguments name, or else those that the database holds,
 * into `call->db_path`, with those options of `index` that were given. Unless it is `quiet`, it
 * shows progress and a summary. `units_with_errors` may be NULL. */
bool index_sources(struct invocation *call, bool quiet, size_t *units_with_errors);

#endif
