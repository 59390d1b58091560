/* The options of `index` that make and take packs. */
#ifndef CLI_PACKS_H
#define CLI_PACKS_H

#include "cli/command.h"
#include "workspace/update.h"

/* Reads --shard and --pack. The shard's `count` is 0 if they were not given. */
bool shard_from_arguments(struct invocation *call, struct shard *shard);
/* Those of --merge. After a wildcard most of them stand among the arguments, which they leave. */
pack_vec packs_from_arguments(struct invocation *call);
/* Says on stderr what could not be used of a pack, and why. */
void report_pack(const struct pack *pack);

#endif
