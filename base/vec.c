#include "base/vec.h"

#include <string.h>

void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size)
{
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    if (!arena)
        return xrealloc(items, *capacity * item_size);

    void *grown = arena_alloc(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}

int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
