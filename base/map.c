/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum {
    FIRST_CAPACITY = 16
};

static struct map_entry *map_slot(const struct map *map, uint64_t key)
{
    /* Keys may be addresses or small numbers, so spread them. */
    size_t at = (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32);
    for (;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->used || entry->key == key)
            return entry;
    }
}

static void map_grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = xcalloc(map->capacity, sizeof *map->entries);
    MAP_EACH (entry, &old)
        *map_slot(map, entry->key) = *entry;
    free(old.entries);
}

struct map_entry *map_find(const struct map *map, uint64_t key)
{
    struct map_entry *entry = map->count ? map_slot(map, key) : NULL;
    return entry && entry->used ? entry : NULL;
}

struct map_entry *map_entry(struct map *map, uint64_t key)
{
    struct map_entry *entry = map->capacity ? map_slot(map, key) : NULL;
    if (entry && entry->used)
        return entry;
    if (!entry || map->count * 2 >= map->capacity) {
        map_grow(map);
        entry = map_slot(map, key);
    }
    *entry = (struct map_entry){.key = key, .number = 0, .used = true};
    map->count++;
    return entry;
}

void *map_get(const struct map *map, uint64_t key)
{
    const struct map_entry *entry = map_find(map, key);
    return entry ? entry->value : NULL;
}

void map_put(struct map *map, uint64_t key, void *value)
{
    map_entry(map, key)->value = value;
}

bool map_add(struct map *map, uint64_t key)
{
    size_t before = map->count;
    map_entry(map, key);
    return map->count != before;
}

struct map_entry *map_next(const struct map *map, struct map_entry *after)
{
    for (size_t at = after ? (size_t)(after - map->entries) + 1 : 0; at < map->capacity; at++)
        if (map->entries[at].used)
            return &map->entries[at];
    return NULL;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

static struct strmap_entry *strmap_slot(const struct strmap *map, const char *key, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        struct strmap_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void strmap_grow(struct strmap *map)
{
    struct strmap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = xcalloc(map->capacity, sizeof *map->entries);
    STRMAP_EACH (entry, &old)
        *strmap_slot(map, entry->key, entry->hash) = *entry;
    free(old.entries);
}

struct strmap_entry *strmap_find(const struct strmap *map, const char *key)
{
    struct strmap_entry *entry = map->count ? strmap_slot(map, key, hash_string(0, key)) : NULL;
    return entry && entry->key ? entry : NULL;
}

struct strmap_entry *strmap_entry(struct strmap *map, const char *key)
{
    uint64_t hash = hash_string(0, key);
    struct strmap_entry *entry = map->capacity ? strmap_slot(map, key, hash) : NULL;
    if (entry && entry->key)
        return entry;
    if (!entry || map->count * 2 >= map->capacity) {
        strmap_grow(map);
        entry = strmap_slot(map, key, hash);
    }
    *entry = (struct strmap_entry){.key = arena_strdup(&map->keys, key), .number = 0, .hash = hash};
    map->count++;
    return entry;
}

void *strmap_get(const struct strmap *map, const char *key)
{
    const struct strmap_entry *entry = strmap_find(map, key);
    return entry ? entry->value : NULL;
}

void strmap_put(struct strmap *map, const char *key, void *value)
{
    strmap_entry(map, key)->value = value;
}

bool strmap_add(struct strmap *map, const char *key)
{
    size_t before = map->count;
    strmap_entry(map, key);
    return map->count != before;
}

struct strmap_entry *strmap_next(const struct strmap *map, struct strmap_entry *after)
{
    for (size_t at = after ? (size_t)(after - map->entries) + 1 : 0; at < map->capacity; at++)
        if (map->entries[at].key)
            return &map->entries[at];
    return NULL;
}

void strmap_free(struct strmap *map)
{
    free(map->entries);
    arena_free(&map->keys);
    *map = (struct strmap){0};
}
