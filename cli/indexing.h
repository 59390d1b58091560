/* Indexing as `index` does it, for the commands that take sources. */
#ifndef CLI_INDEXING_H
#define CLI_INDEXING_H

#include "cli/command.h"
#include "lint/project_file.h"

/* Indexes and analyses the trees that the arguments name, or else those that the database holds,
 * into `call->db_path`, with those options of `index` that were given. Unless it is `quiet`, it
 * shows progress and a summary. `units_with_errors` may be NULL.
 * `project` is the project file that the command has chosen; NULL leaves each tree its own. */
bool index_sources(struct invocation *call, const struct project_file *project, bool quiet,
                   size_t *units_with_errors);

#endif
