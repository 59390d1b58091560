/* From the arguments of `index` to the trees that they mean. */
#ifndef CLI_TREE_ARGUMENTS_H
#define CLI_TREE_ARGUMENTS_H

#include "cli/command.h"
#include "workspace/trees.h"

/* `[NAME=]TREE...`; single files without a name are one tree. Needs no database, so that a wrong
 * argument leaves nothing behind. */
bool trees_from_arguments(struct invocation *call, tree_request_vec *trees);
bool tree_options_from_arguments(struct invocation *call, struct tree_options *options);

#endif
