/* How a tree names its files. Keys are hashes of these names, so they are stored. */
#ifndef INDEXER_NAMING_H
#define INDEXER_NAMING_H

#include "db/files.h"
#include "db/keys.h"
#include "indexer/project.h"

struct tree_naming {
    const struct project *project;
    struct strmap *real_paths; /* remembers tree_real_path() */
};

/* Absolute and without symbolic links; `name` itself if there is no such file. Equal paths have
 * equal addresses, and live as long as `real_paths`. */
const char *tree_real_path(const struct tree_naming *tree, const char *name);

/* The same for a path that is known to be real, without asking the file system. */
const char *tree_known_path(const struct tree_naming *tree, const char *location);

/* Sets `path` to the end of the real `location` that the `file` table knows it by. */
enum file_origin tree_path_of(const struct tree_naming *tree, const char *location,
                              const char **path);

#endif
