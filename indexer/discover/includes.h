/* Finds the include path of sources that have no build description. */
#ifndef INDEXER_DISCOVER_INCLUDES_H
#define INDEXER_DISCOVER_INCLUDES_H

#include "base/map.h"
#include "indexer/discover/walk.h"
#include "indexer/unsaved.h"

/* Set the first five members and zero the rest. */
struct include_finder {
    const char *root;
    struct walk walk; /* how to look for headers below the root, once one is missing */
    const string_vec *given_flags;
    const struct unsaved_texts *unsaved;
    struct arena *arena;

    bool walked;
    struct strmap files_by_name; /* base name: string_vec of paths */
    struct strmap includes;      /* path: its #include lines */
    struct strmap is_system;     /* name: whether this machine has such a header */
};

/* The flags that let `sources`, which lie in `folder`, find the tree's headers. */
string_vec find_include_flags(struct include_finder *finder, const char *folder,
                              const char *const *sources, size_t count);
void include_finder_free(struct include_finder *finder);

/* Where this machine has that header; or NULL. */
const char *system_header(struct arena *arena, const char *name);

#endif
