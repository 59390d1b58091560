/* A pack as a file: a mark, then records, each with its kind, length and checksum. It is written
 * beside its place and renamed, so a shard that is killed leaves the old pack or none. */
#ifndef INDEXER_PACK_RECORDS_H
#define INDEXER_PACK_RECORDS_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/strbuf.h"

/* In the order in which they come. A record names only what earlier ones of its tree hold. */
enum record_kind {
    RECORD_MAKER,  /* the indexer's fingerprint and libclang's version */
    RECORD_TREE,   /* its kind, root and work folder */
    RECORD_SETUP,  /* of project_save_setup() */
    RECORD_PART,   /* id, location, content, links and rows */
    RECORD_PROBES, /* id and list */
    RECORD_UNIT,   /* key, path and outcome */
    RECORD_END,
};

/* A failure is kept in `problem`, and nothing is read or written after it. */
struct record_file {
    const char *path;
    FILE *stream;
    char *aside; /* while it is written */
    uint64_t left, checksum;
    const char *problem;
};

bool records_create(struct record_file *file, const char *path, struct error *err);
/* Empties `bytes`. */
void records_put(struct record_file *file, enum record_kind kind, struct strbuf *bytes);
/* Ends the file and puts it in its place, or without `keeps` removes it. */
bool records_finish(struct record_file *file, bool keeps, struct error *err);

/* Both are false if there is a `problem`; the second also at the end. */
bool records_open(struct record_file *file, const char *path);
bool records_next(struct record_file *file, enum record_kind *kind, struct strbuf *bytes);
void records_close(struct record_file *file);

#endif
