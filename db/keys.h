/* Keys and ids.
 *
 * A key is a hash of what a file or symbol is called within its tree. It is the same whatever the
 * tree's name, place or version, and it is what parsed units and stored IR hold. An id is a key
 * plus its tree's id: it is what tables hold and analyses see, so that trees stay apart. Ids sort
 * as their keys do. In both, 0 is none. */
#ifndef DB_KEYS_H
#define DB_KEYS_H

#include <stdint.h>

#include "db/symbols.h"

/* The scope of a symbol that is known by its name alone, as the linker knows it. */
enum {
    GLOBAL_SCOPE = 0
};

int64_t key_of_hash(uint64_t hash);
/* `path` is as in the `file` table. */
int64_t file_key(const char *path);
/* `scope` is the key of the file, record or function that holds the symbol, or GLOBAL_SCOPE. */
int64_t symbol_key(int64_t scope, enum symbol_kind kind, const char *name);
/* One of several functions that share a name and scope. */
int64_t overload_key(int64_t key, const char *signature);

int64_t id_in_tree(int64_t tree_id, int64_t key);

#endif
