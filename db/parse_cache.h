/* The tables of indexer/cache.h: a database of its own, in a tree's work folder. */
#ifndef DB_PARSE_CACHE_H
#define DB_PARSE_CACHE_H

#include "base/vec.h"
#include "db/db.h"

/* Makes the file if there is none. NULL if it is damaged, or was made by another `maker`. */
struct db *parse_cache_open(const char *folder, int64_t maker, struct error *err);
/* A draft of it (db/draft.h), which starts empty if the file is of no use. */
struct db *parse_cache_draft(const char *folder, int64_t maker, struct error *err);
void parse_cache_discard(const char *folder);

void parse_cache_begin(struct db *db);
void parse_cache_commit(struct db *db);

enum cached_blob {
    CACHED_OUTCOME,
    CACHED_PROBES,
    CACHED_PART_LINKS,
    CACHED_PART_ROWS,
    CACHED_LEDGER, /* these three are those of indexer/ledger/ */
    CACHED_LEDGER_FILE,
    CACHED_LEDGER_NAME,
    CACHED_BLOB_COUNT
};

/* Replaces the contents of `out`; false if there is none. */
bool parse_cache_get(struct db *db, enum cached_blob kind, int64_t id, struct strbuf *out);
void parse_cache_put(struct db *db, enum cached_blob kind, int64_t id, const void *bytes,
                     size_t length);
void parse_cache_remove(struct db *db, enum cached_blob kind, int64_t id);
void parse_cache_remove_ledger(struct db *db);
/* Removes those whose id is no key of `live`. */
void parse_cache_keep_only(struct db *db, enum cached_blob kind, const struct map *live);

/* The text that a part was made from. */
struct part_source {
    int64_t part_id;
    const char *location;
    uint64_t content;
};

void parse_cache_each_part(struct db *db,
                           void (*visit)(void *context, const struct part_source *source),
                           void *context);
void parse_cache_add_part(struct db *db, const struct part_source *source);
/* With its blobs and claims. */
void parse_cache_remove_parts(struct db *db, const id_vec *ids);

/* A header's part, by its meaning. */
struct claim {
    uint64_t meaning;
    int64_t part_id;
};

typedef VEC(struct claim) claim_vec;

/* Appends them, on the heap. */
void parse_cache_claims(struct db *db, claim_vec *claims);
void parse_cache_add_claim(struct db *db, struct claim claim);
void parse_cache_remove_claims(struct db *db);

#endif
