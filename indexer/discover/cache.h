/* Keeps what a tree's build scripts said, until something that they read changes.
 * An input is compared by size and dates first, and by content if those differ. */
#ifndef INDEXER_DISCOVER_CACHE_H
#define INDEXER_DISCOVER_CACHE_H

#include <stdint.h>

#include "indexer/discover/discover.h"

struct cache {
    const char *name; /* of its file in the work folder */
    uint64_t key;     /* a hash of all else that the result depends on */
    bool holds_units; /* else it only says that a step was done */

    /* For cache_save(): absolute paths. One that does not exist must go on not existing. */
    string_vec inputs;
    int64_t checked_at; /* set by cache_load(); an input that changed later is not trusted */
};

/* True if the cache is current, and then its units were added to the project. Paths below the root
 * and the work folder follow those when they move. */
bool cache_load(struct discovery *d, struct cache *cache);
bool cache_save(struct discovery *d, struct cache *cache);
void cache_remove(const struct discovery *d, const struct cache *cache);

/* Extends `seed` by the paths of the scope's files of one kind, wherever the tree lies. */
uint64_t hash_source_names(const struct discovery *d, uint64_t seed, bool (*wants)(const char *));
/* Extends `seed` by the values of environment variables; `names` ends with NULL. */
uint64_t hash_environment(uint64_t seed, const char *const *names);

#endif
