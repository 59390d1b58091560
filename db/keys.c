#include "db/keys.h"

#include "base/hash.h"

/* 62 bits, so that the sum of two is positive in SQL too. */
int64_t key_of_hash(uint64_t hash)
{
    return hash_to_id(hash >> 1);
}

int64_t file_key(const char *path)
{
    return key_of_hash(hash_string(0, path));
}

int64_t symbol_key(int64_t scope, enum symbol_kind kind, const char *name)
{
    return key_of_hash(hash_string(hash_number(scope, kind), name));
}

int64_t overload_key(int64_t key, const char *signature)
{
    return key_of_hash(hash_string(key, signature));
}

int64_t id_in_tree(int64_t tree_id, int64_t key)
{
    return key ? (int64_t)((uint64_t)key + (uint64_t)tree_id) : 0;
}
