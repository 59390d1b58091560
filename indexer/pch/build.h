/* Building a precompiled header and its manifest, in a worker. */
#ifndef INDEXER_PCH_BUILD_H
#define INDEXER_PCH_BUILD_H

#include "indexer/parse.h"
#include "indexer/pch/manifest.h"
#include "indexer/pch/plan.h"

/* Builds on `parent`, which may be NULL, and leaves out the headers that give errors. If it
 * succeeds, `delivery` has the headers' parts, and an outcome that holds while they do. */
bool build_pch(struct parser *parser, const struct pch *pch, const struct pch_manifest *parent,
               const char *folder, struct delivery *delivery, struct arena *arena);

/* record.c: fills in the headers, and how they depend on each other, in the unit's arena. */
void record_headers(struct pch_manifest *manifest, struct extractor *extractor,
                    const struct reading *reading);

#endif
