/* What a worker does with a unit. */
#ifndef INDEXER_JOB_H
#define INDEXER_JOB_H

#include "indexer/parse.h"
#include "indexer/pch/manifest.h"

/* Parses with `pch` or the last of its parents that leaves the meaning alone, else with none.
 * With $RDMAXREF_DEBUG set, says on stderr why one was passed over. A delivery without parts is a
 * failure that may pass, and must not be cached. */
void index_unit(struct parser *parser, const struct unit_command *command,
                const struct pch_manifest *pch, struct delivery *delivery, struct arena *arena);

#endif
