/* 64-bit content hashes (XXH3). They are stored, so they must never change. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Each extends `seed`, which is 0 or an earlier hash. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
uint64_t hash_string(uint64_t seed, const char *text);
uint64_t hash_number(uint64_t seed, uint64_t number);

/* A hash as a database id: positive, never 0. */
int64_t hash_to_id(uint64_t hash);

#endif
