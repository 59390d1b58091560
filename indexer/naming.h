/* How a tree names its files and symbols. Ids are hashes of these names, so they are stored. */
#ifndef INDEXER_NAMING_H
#define INDEXER_NAMING_H

#include "db/symbols.h"
#include "indexer/project.h"
#include "ir/ir.h"

struct tree_naming {
    int64_t tree_id;
    const struct project *project;
    struct strmap *real_paths; /* remembers tree_real_path() */
};

enum file_origin {
    ORIGIN_SOURCE,
    ORIGIN_GENERATED,
    ORIGIN_SYSTEM
};

int64_t tree_id_of(const char *name);

/* Absolute and without symbolic links; `name` itself if there is no such file. Equal paths have
 * equal addresses, and live as long as `real_paths`. */
const char *tree_real_path(const struct tree_naming *tree, const char *name);

/* The same for a path that is known to be real, without asking the file system. */
const char *tree_known_path(const struct tree_naming *tree, const char *location);

/* Sets `path` to the end of the real `location` that the `file` table knows it by. */
enum file_origin tree_path_of(const struct tree_naming *tree, const char *location,
                              const char **path);
int64_t tree_file_id(const struct tree_naming *tree, const char *path);

/* A symbol that is told apart by where it is defined. `scope` is the id of that file, or of the
 * record or function that holds it; it is the tree's id for a symbol known by name alone. */
symbol_id symbol_id_in(int64_t scope, enum symbol_kind kind, const char *name);

#endif
