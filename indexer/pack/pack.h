/* Packs: parsed units on their way from one machine, or one run of CI, to another.
 *
 * A pack's units enter the cache (indexer/cache.h), and must pass the check that any cached unit
 * must: the same flags, the same text in each file that was read, and no other header in the way.
 * So a pack that does not fit costs time, but changes no answer. */
#ifndef INDEXER_PACK_PACK_H
#define INDEXER_PACK_PACK_H

#include "indexer/pack/records.h"
#include "indexer/run.h"

/* write.c */

/* Takes the units that are not of this shard out of the project. */
void keep_shard_units(struct project *project, const struct shard *shard);
/* The first record. False if libclang cannot be loaded. */
bool describe_maker(struct strbuf *out, struct error *err);
/* Adds the tree, with each unit that has a result. */
void write_packed_tree(struct run *run, struct record_file *file);

/* merge.c */

/* Before discovery: spares a new work folder the configuring, if a pack has the result. */
bool merge_setup(struct run *run, struct error *err);
/* Gives the units that need parsing the outcomes that the packs have for them. */
bool merge_units(struct run *run, struct error *err);

#endif
