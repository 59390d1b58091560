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

int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

size_t vec_unique(void *items, size_t count, size_t item_size,
                  int (*compare)(const void *, const void *))
{
    char *bytes = items;
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++)
        if (compare(bytes + (kept - 1) * item_size, bytes + i * item_size) != 0)
            memmove(bytes + kept++ * item_size, bytes + i * item_size, item_size);
    return kept;
}

bool strings_include(const string_vec *strings, const char *text)
{
    VEC_EACH (each, strings)
        if (text && strcmp(*each, text) == 0)
            return true;
    return false;
}
