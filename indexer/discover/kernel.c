#include "base/file.h"
#include "indexer/discover/discover.h"

bool is_kernel_tree(struct arena *arena, const char *folder)
{
    return is_file(path_join(arena, folder, "scripts/Kbuild.include"));
}

bool discover_kernel(struct discovery *d)
{
    return error_set(d->err, "kernel trees are not read yet");
}
