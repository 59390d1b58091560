/* Whether a precompiled header left a unit's meaning alone.
 *
 * It holds more headers than the unit includes, all read before the unit's first line. The check
 * replays the unit's real order of inclusions, and fails where a macro would have been seen by
 * more or fewer files than it was. Declarations are checked as they are extracted. */
#ifndef INDEXER_PCH_CHECK_H
#define INDEXER_PCH_CHECK_H

#include "indexer/extract/reading.h"
#include "indexer/pch/manifest.h"
#include "indexer/probes.h"
#include "indexer/project.h"

/* Each returns NULL, or what stands in the way, in `arena`. */

/* Before parsing: no folder that only the unit searches may hide a precompiled header. */
const char *check_folders(const struct pch_manifest *pch, const string_vec *flags,
                          struct probes *probes, struct strmap *probed, struct arena *arena);

/* After it. Adds what the unit really includes of `*chain` to `outcome`, and the rest to
 * `borrowed`. An objection moves `*chain` back to the first level that is at fault. */
const char *check_macros(const struct pch_manifest **chain, const struct project *project,
                         const struct reading *reading, const string_vec *flags,
                         struct outcome *outcome, struct map *borrowed, struct arena *arena);

#endif
