/* From the arguments of `index` to the trees that they mean. */
#ifndef CLI_TREE_ARGUMENTS_H
#define CLI_TREE_ARGUMENTS_H

#include "cli/command.h"
#include "db/db.h"
#include "indexer/project.h"

typedef VEC(struct tree_request) tree_request_vec;

/* `[NAME=]TREE...`; single files without a name are one tree. Needs no database, so that a wrong
 * argument leaves nothing behind. */
bool trees_from_arguments(struct invocation *call, tree_request_vec *trees);

/* With no trees so far, adds those that `db` holds, with the options given now over their own.
 * Otherwise settles the names: a folder that `db` holds keeps its name. */
bool trees_from_database(struct invocation *call, struct db *db, tree_request_vec *trees);
/* For a repair: adds the stored trees that are not among `trees`, with their stored options. */
bool add_other_trees(struct invocation *call, struct db *db, tree_request_vec *trees);

#endif
