/* Indexing as `index` does it, for the commands that take sources. */
#ifndef CLI_INDEXING_H
#define CLI_INDEXING_H

#include "cli/command.h"

enum indexing {
    INDEX_WITH_PROGRESS, /* and a summary */
    INDEX_QUIETLY,
    INDEX_FOR_LINT, /* quietly, and guessing what it takes to parse all RDMA code */
};

/* Indexes and analyses the trees that the arguments name, or else those that the database holds,
 * into `call->db_path`, with those options of `index` that were given. `units_with_errors` may be
 * NULL. */
bool index_sources(struct invocation *call, enum indexing how, size_t *units_with_errors);

#endif
