#include "base/file.h"
#include "indexer/discover/discover.h"

bool is_cmake_project(struct arena *arena, const char *folder)
{
    return is_file(path_join(arena, folder, "CMakeLists.txt"));
}

bool discover_cmake(struct discovery *d)
{
    return error_set(d->err, "CMake projects are not read yet");
}
