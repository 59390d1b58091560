/* From a parsed unit to the parts of its files. A header that an earlier unit saw with the same
 * meaning is not looked at again. */
#ifndef INDEXER_EXTRACT_EXTRACT_H
#define INDEXER_EXTRACT_EXTRACT_H

#include "indexer/extract/reading.h"
#include "indexer/mentions.h"
#include "indexer/outcome.h"
#include "indexer/project.h"

struct pch_manifest;

/* What a worker keeps from one unit to the next. */
struct extractor {
    const struct project *project;
    struct map known; /* part ids by meaning */
    struct mention_cache mentions;
};

struct extract_request {
    const struct reading *reading;
    const string_vec *flags;
    const struct pch_manifest *pch; /* or NULL */
    bool has_errors;
    bool skips_main; /* it only lists what to precompile */
};

/* meaning.c: sets each header's `meaning`. */
void find_meanings(struct extractor *extractor, const struct extract_request *request);

/* Sets each file's `part_id`, and adds to `delivery` in `arena`. Returns NULL, or a name that the
 * unit knows only by its precompiled header: the delivery is then of no use. */
const char *extract_parts(struct extractor *extractor, const struct extract_request *request,
                          struct delivery *delivery, struct arena *arena);

#endif
