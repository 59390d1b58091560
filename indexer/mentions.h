/* Which names a file mentions, by its tokens: a macro can change a header's meaning only if some
 * header names it. Names are hashed, so a rare false "yes" is possible and must be harmless. */
#ifndef INDEXER_MENTIONS_H
#define INDEXER_MENTIONS_H

#include "base/map.h"
#include "base/vec.h"

struct tested_name {
    int64_t name;
    uint32_t line, offset;
};

struct mentions {
    id_vec names, undefined;        /* sorted; the latter are those of #undef */
    VEC(struct tested_name) tested; /* in #if and its kin */
};

/* Zeroed, it is empty. */
struct mention_cache {
    struct map by_content;
    struct arena arena;
};

enum {
    NAME_HASH_BITS = 42
};

int64_t name_hash(const char *name, size_t length);

/* `content` is the hash of `text`. */
const struct mentions *mentions_of(struct mention_cache *cache, uint64_t content, const char *text,
                                   size_t length);

/* What `text` does to the macro `name`, in any branch. `*definition` is a hash, 0 until the first
 * #define is met. False if there is an #undef, or a #define with other tokens than that. */
bool defines_alike(const char *text, size_t length, const char *name, uint64_t *definition);

#endif
