/* Hash tables keyed by a number or by a string. A zeroed one is empty.
 * Iteration order is arbitrary: sort before printing. Concurrent reads are safe. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct map_entry {
    uint64_t key;
    union {
        void *value;
        int64_t number;
    };
    bool used;
};

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* NULL when the key is absent. An entry moves when another is added. */
struct map_entry *map_find(const struct map *map, uint64_t key);
/* Finds the entry, or adds it with a zero value. */
NEVER_NULL struct map_entry *map_entry(struct map *map, uint64_t key);
void *map_get(const struct map *map, uint64_t key);
void map_put(struct map *map, uint64_t key, void *value);
/* For sets: true if the key is new. */
bool map_add(struct map *map, uint64_t key);
void map_free(struct map *map);

#define MAP_EACH(entry, map) \
    for (struct map_entry *entry = map_next(map, NULL); entry; entry = map_next(map, entry))
struct map_entry *map_next(const struct map *map, struct map_entry *after);

struct strmap_entry {
    const char *key; /* the map's own copy, so a strmap also interns strings */
    union {
        void *value;
        int64_t number;
    };
    uint64_t hash;
};

struct strmap {
    struct strmap_entry *entries;
    size_t count, capacity;
    struct arena keys;
};

struct strmap_entry *strmap_find(const struct strmap *map, const char *key);
NEVER_NULL struct strmap_entry *strmap_entry(struct strmap *map, const char *key);
void *strmap_get(const struct strmap *map, const char *key);
void strmap_put(struct strmap *map, const char *key, void *value);
bool strmap_add(struct strmap *map, const char *key);
void strmap_free(struct strmap *map);

#define STRMAP_EACH(entry, map)                                      \
    for (struct strmap_entry *entry = strmap_next(map, NULL); entry; \
         entry = strmap_next(map, entry))
struct strmap_entry *strmap_next(const struct strmap *map, struct strmap_entry *after);

#endif
