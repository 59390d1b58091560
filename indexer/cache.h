/* A tree's parsed units, kept beside the database. Each delivery is stored as it arrives, so an
 * interrupted run resumes. Nothing in it is precious: a cache that is damaged, or that another
 * build of the indexer wrote, or for a tree at another place, is started anew. */
#ifndef INDEXER_CACHE_H
#define INDEXER_CACHE_H

#include "base/map.h"
#include "db/parse_cache.h"
#include "indexer/outcome.h"
#include "indexer/project.h"

enum {
    STATUS_ABSENT = 1
};

/* A file_status() that any later change will alter; 0 if the last one is too recent for that. */
uint64_t settled_status(const char *path);

struct cached_file {
    const char *location;
    uint64_t content; /* of its text now; 0 if it cannot be read */
    uint64_t status;  /* settled_status(), from before the text was read */
    bool is_checked;
};

struct cached_part {
    int64_t id;
    struct cached_file *file;
    uint64_t content;
    bool is_live; /* set by the caller: cache_sweep() keeps it */
};

struct cache {
    struct db *db;
    const struct unsaved_texts *unsaved;
    struct arena arena;
    struct strmap files;  /* by location */
    struct map parts;     /* by id */
    struct map probes;    /* whether each list still holds */
    struct strmap probed; /* what each path leads to */
    struct map live;      /* keys of outcomes, and ids of probes */
    claim_vec claims;
    bool is_damaged; /* set by whoever finds a part that does not decode */
};

/* If the project has unsaved texts, what is stored lasts only until cache_close(). */
bool cache_open(struct cache *cache, const char *folder, const struct project *project,
                struct error *err);
void cache_close(struct cache *cache);

/* The file, with its text hashed once in a run. */
struct cached_file *cache_file(struct cache *cache, const char *location);
/* The same, but an earlier run's content stands if its status does. */
struct cached_file *cache_recall_file(struct cache *cache, struct cached_file recalled);

/* False if there is no outcome under `key`, or a file that it depends on has changed; `outcome`
 * is then empty, or the outdated one. */
bool cache_find(struct cache *cache, int64_t key, struct outcome *outcome);
/* Its two halves, neither of which saves the outcome from cache_sweep(). */
bool cache_read_outcome(struct cache *cache, int64_t key, struct outcome *outcome);
bool cache_holds(struct cache *cache, const struct outcome *outcome);
/* Loads `claims`, without those that a changed header may have outdated. */
void cache_load_claims(struct cache *cache);
/* The delivery's outcome must live as long as the cache. */
void cache_store(struct cache *cache, int64_t key, const struct delivery *delivery);
/* The same piece by piece, inside the caller's parse_cache_begin() and parse_cache_commit(). */
void cache_store_part(struct cache *cache, const struct stored_part *part);
void cache_store_outcome(struct cache *cache, int64_t key, const struct outcome *outcome);

/* Each replaces the contents of `out`. False if it is missing or damaged. */
bool cache_read_part(struct cache *cache, int64_t id, struct strbuf *out);
bool cache_read_probes(struct cache *cache, int64_t id, struct strbuf *out);
bool cache_read_links(struct cache *cache, int64_t id, struct strbuf *out);

/* Drops all that was not found or stored in this run. */
void cache_sweep(struct cache *cache);

#endif
