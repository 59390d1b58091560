#include "indexer/places.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"

/* The length of `folder` if `text` starts with that path; else 0. */
static size_t length_at(const char *text, const char *folder)
{
    size_t length = strlen(folder);
    return !strncmp(text, folder, length) && strchr("/=\"", text[length]) ? length : 0;
}

uint64_t hash_placeless(const struct places *places, const char *text)
{
    uint64_t hash = 0;
    for (const char *at = text; (at = strchr(at, '/'));) {
        size_t in_work = length_at(at, places->work_folder);
        size_t length = in_work ? in_work : length_at(at, places->root);
        if (length) {
            hash = hash_number(hash_bytes(hash, text, at - text), in_work > 0);
            text = at + length;
        }
        at += length ? length : 1;
    }
    return hash_string(hash, text);
}

const char *path_at(const struct places *from, const struct places *to, const char *path,
                    struct arena *arena)
{
    if (path_below(from->work_folder, path))
        return arena_printf(arena, "%s%s", to->work_folder, path + strlen(from->work_folder));
    if (path_below(from->root, path))
        return arena_printf(arena, "%s%s", to->root, path + strlen(from->root));
    return path;
}

static bool names_lost(const char *from, const char *to, const void *bytes, size_t length)
{
    return strcmp(from, to) != 0 && memmem(bytes, length, from, strlen(from));
}

bool bytes_name_lost_place(const struct places *from, const struct places *to, const void *bytes,
                           size_t length)
{
    return names_lost(from->root, to->root, bytes, length) ||
           names_lost(from->work_folder, to->work_folder, bytes, length);
}
