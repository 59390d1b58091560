#include "base/languages.h"

#include <string.h>

#include "base/alloc.h"

enum {
    SOURCE = 1,
    HEADER = 2,
    CXX = 4,
    GPU = 8,
};

static bool has_traits(const char *name, unsigned wanted)
{
    static const struct {
        const char *ending;
        unsigned traits;
    } ENDINGS[] = {
        {".c", SOURCE},
        {".h", HEADER},
        {".cc", SOURCE | CXX},
        {".cpp", SOURCE | CXX},
        {".cxx", SOURCE | CXX},
        {".c++", SOURCE | CXX},
        {".C", SOURCE | CXX},
        {".cu", SOURCE | CXX | GPU},
        {".hip", SOURCE | CXX | GPU},
        {".hh", HEADER | CXX},
        {".hpp", HEADER | CXX},
        {".hxx", HEADER | CXX},
        {".h++", HEADER | CXX},
        {".ipp", HEADER | CXX},
        {".tpp", HEADER | CXX},
        {".cuh", HEADER | CXX | GPU},
    };
    const char *ending = strrchr(name, '.');

    for (size_t i = 0; ending && i < COUNT_OF(ENDINGS); i++)
        if (!strcmp(ending, ENDINGS[i].ending))
            return (ENDINGS[i].traits & wanted) == wanted;
    return false;
}

bool is_source_file(const char *name)
{
    return has_traits(name, SOURCE);
}

bool is_header_file(const char *name)
{
    return has_traits(name, HEADER);
}

bool is_code_file(const char *name)
{
    return has_traits(name, 0);
}

bool is_cxx_source(const char *name)
{
    return has_traits(name, SOURCE | CXX);
}

bool is_cxx_file(const char *name)
{
    return has_traits(name, CXX);
}

bool is_gpu_file(const char *name)
{
    return has_traits(name, GPU);
}
