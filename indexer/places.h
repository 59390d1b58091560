/* The two folders whose paths differ from one copy of a tree to another. */
#ifndef INDEXER_PLACES_H
#define INDEXER_PLACES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Both are real. The work folder may lie inside the root. */
struct places {
    const char *root, *work_folder;
};

/* A hash of a path or flag that is the same at other places. */
uint64_t hash_placeless(const struct places *places, const char *text);

/* What `path` is called at the places `to`: a copy in `arena`, or itself. */
const char *path_at(const struct places *from, const struct places *to, const char *path,
                    struct arena *arena);

/* Whether the bytes hold the path of a folder of `from` that `to` has elsewhere. */
bool bytes_name_lost_place(const struct places *from, const struct places *to, const void *bytes,
                           size_t length);

#endif
