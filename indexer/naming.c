#include "indexer/naming.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"

const char *tree_known_path(const struct tree_naming *tree, const char *location)
{
    return strmap_entry(tree->real_paths, location)->key;
}

const char *tree_real_path(const struct tree_naming *tree, const char *name)
{
    const char *known = strmap_get(tree->real_paths, name);
    if (known)
        return known;

    char *real = realpath(name, NULL);
    known = tree_known_path(tree, real ? real : name);
    strmap_put(tree->real_paths, name, (void *)known);
    free(real);
    return known;
}

enum file_origin tree_path_of(const struct tree_naming *tree, const char *location,
                              const char **path)
{
    /* The build folder comes first: the work folder may lie inside the tree. */
    const char *build_folder = tree->project->build_folder;
    *path = build_folder ? path_below(build_folder, location) : NULL;
    if (*path)
        return ORIGIN_GENERATED;
    *path = project_path_of(tree->project, location);
    if (*path)
        return ORIGIN_SOURCE;
    *path = location;
    return ORIGIN_SYSTEM;
}
