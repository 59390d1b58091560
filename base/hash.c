#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length)
{
    return XXH3_64bits_withSeed(bytes, length, seed);
}

uint64_t hash_string(uint64_t seed, const char *text)
{
    return hash_bytes(seed, text, strlen(text));
}

uint64_t hash_number(uint64_t seed, uint64_t number)
{
    /* Not as XXH3's seed, which is only added to so short an input: pairs would collide. */
    const uint64_t pair[] = {seed, number};
    return XXH3_64bits(pair, sizeof pair);
}

int64_t hash_to_id(uint64_t hash)
{
    return hash >> 1 ? (int64_t)(hash >> 1) : 1;
}
