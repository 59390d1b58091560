/* Lint must see all RDMA code, also what the build's defaults leave out or a configure script would
 * set up. These steps add to a tree's units what that takes, and each says on stderr what it did.
 */
#ifndef INDEXER_DISCOVER_COMPLETION_H
#define INDEXER_DISCOVER_COMPLETION_H

#include "indexer/discover/discover.h"
#include "model/api_use.h"

struct scanned_file {
    const char *path;
    api_use_vec uses;
    bool calls_api;
};

struct completion {
    struct discovery *d;
    struct api_names names;
    VEC(struct scanned_file) files;
    bool guesses_build; /* the tree has a build system, and it was not run */
};

/* `has_commands` if the units came from a build. */
bool complete_units(struct discovery *d, bool has_commands);

/* The steps. */
string_vec macros_that_guard_api(const struct completion *c);
/* Writes them below `folder`, and adds the flags that find them. */
bool write_generated_headers(const struct completion *c, const char *folder, string_vec *flags);

#endif
