/* What parsing a unit gave: small enough to hold for every unit of a tree. */
#ifndef INDEXER_OUTCOME_H
#define INDEXER_OUTCOME_H

#include "base/bytes.h"
#include "base/vec.h"

struct parse_error {
    const char *location; /* absolute */
    uint32_t line, column;
    const char *message;
};

struct outcome {
    id_vec parts;                   /* one or more for each file that was read */
    id_vec probes;                  /* lists of paths at which a header was looked for */
    VEC(struct parse_error) errors; /* the first few */
    uint32_t error_count;
    int64_t pch; /* the key of the precompiled header that it was parsed with, or 0 */
};

/* A part on its way from a worker to the cache. */
struct stored_part {
    int64_t id;
    const char *location;
    uint64_t content; /* hash of the file's text */
    uint64_t meaning; /* by which other units find it; 0 if it is this unit's alone */
    const void *links, *bytes;
    size_t links_length, length; /* `bytes` is compressed */
};

/* A worker's answer: an outcome, and what it names that the cache may not have. */
struct delivery {
    struct outcome outcome;
    VEC(struct stored_part) parts;
    int64_t probes_id;
    const void *probes; /* a compressed list: see indexer/probes.h */
    size_t probes_length;
};

void outcome_encode(const struct outcome *outcome, struct strbuf *out);
/* Copies what it keeps into `arena`. */
struct outcome outcome_decode(struct reader *in, struct arena *arena);

void delivery_encode(const struct delivery *delivery, struct strbuf *out);
/* But for the outcome, the result points into the reader's bytes. */
struct delivery delivery_decode(struct reader *in, struct arena *arena);

#endif
