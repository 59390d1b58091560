#include "indexer/discover/walk.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/languages.h"
#include "indexer/project.h"

struct walker {
    const struct walk *walk;
    const string_vec *starts;
    struct arena *arena;
    string_vec queue; /* folders; breadth first, so that a limit cuts off what lies deepest */
    struct strmap queued;
    size_t entries;
    string_vec files;
};

/* `way` is the path by which the walk came, and `real` the same without links. */
static void queue_folder(struct walker *w, const char *way, const char *real)
{
    const char *skipped = w->walk->skipped_folder;
    if ((skipped && !strcmp(real, skipped)) || strmap_find(&w->queued, real))
        return;
    strmap_put(&w->queued, real, (void *)way);
    VEC_PUSH(&w->queue, real);
}

static void add_file(struct walker *w, const char *way, const char *real)
{
    VEC_PUSH_IN(w->arena, &w->files, real);
    if (w->walk->through_links && strcmp(way, real) != 0)
        strmap_put(w->walk->through_links, way, (void *)real);
}

static bool holds_a_start(const struct walker *w, const char *folder)
{
    VEC_EACH (start, w->starts) {
        if (path_below(folder, *start))
            return true;
    }
    return false;
}

const char *source_location(struct arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    struct stat status;
    if (!real || lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) || !is_file(real))
        return real;
    const char *folder = path_real(arena, path_folder(arena, path));
    return folder && strcmp(folder, path_folder(arena, real)) != 0
               ? path_join(arena, folder, path_base(path))
               : real;
}

static void add_named_file(struct walker *w, const char *way, const char *real)
{
    const char *location = is_source_file(way) ? source_location(w->arena, way) : NULL;
    if (w->walk->through_links && strcmp(way, real) != 0)
        strmap_put(w->walk->through_links, way, (void *)real);
    add_file(w, way, location ? location : real);
}

static void follow_link(struct walker *w, const char *way, bool wanted)
{
    const char *real = path_real(w->arena, way);
    if (real && wanted && is_file(real))
        add_named_file(w, way, real);
    else if (real && path_base(way)[0] != '.' && is_folder(real) && !holds_a_start(w, real))
        queue_folder(w, way, real);
}

static unsigned char type_of(struct walker *w, const char *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type == DT_UNKNOWN && !lstat(path_join(w->arena, folder, entry->d_name), &status))
        return IFTODT(status.st_mode);
    return entry->d_type;
}

static void read_folder(struct walker *w, const char *path)
{
    const char *way = strmap_get(&w->queued, path);
    DIR *folder = opendir(path);
    if (!folder && w->walk->unreadable_folders)
        VEC_PUSH_IN(w->arena, w->walk->unreadable_folders, path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)); w->entries++) {
        const char *name = entry->d_name;
        bool hidden = name[0] == '.';
        bool wanted = (!hidden || w->walk->lists_hidden_files) && w->walk->wants(name);
        unsigned char type = type_of(w, path, entry);
        if (type == DT_LNK) {
            follow_link(w, path_join(w->arena, way, name), wanted);
        } else if (type == DT_DIR ? !hidden : type == DT_REG && wanted) {
            const char *real = path_join(w->arena, path, name);
            const char *next = way == path ? real : path_join(w->arena, way, name);
            (type == DT_DIR ? queue_folder : add_file)(w, next, real);
        }
    }
    closedir(folder);
}

string_vec walk_files(const struct walk *walk, const string_vec *starts, struct arena *arena)
{
    struct walker w = {.walk = walk, .starts = starts, .arena = arena};
    VEC_EACH (start, starts) {
        const char *real = path_real(arena, *start);
        if (real && is_folder(real))
            queue_folder(&w, strcmp(*start, real) != 0 ? *start : real, real);
        else if (real && walk->wants(path_base(*start)) && is_file(real))
            add_named_file(&w, *start, real);
    }
    for (size_t i = 0; i < w.queue.count && (!walk->entry_limit || w.entries < walk->entry_limit);
         i++)
        read_folder(&w, w.queue.items[i]);
    VEC_FREE(&w.queue);
    strmap_free(&w.queued);
    sort_unique_strings(&w.files);
    return w.files;
}

bool is_c_source(const char *name)
{
    return ends_with(name, ".c");
}

bool is_c_file(const char *name)
{
    return is_c_source(name) || ends_with(name, ".h");
}

void sort_unique_strings(string_vec *strings)
{
    VEC_SORT(strings, compare_strings);
    size_t kept = 0;
    VEC_EACH (text, strings) {
        if (!kept || strcmp(*text, strings->items[kept - 1]) != 0)
            strings->items[kept++] = *text;
    }
    strings->count = kept;
}

bool sorted_strings_hold(const string_vec *strings, const char *text)
{
    return strings->count && bsearch((const void *)&text, (const void *)strings->items,
                                     strings->count, sizeof text, compare_strings);
}

void append_strings(struct arena *arena, string_vec *to, const string_vec *from)
{
    VEC_EACH (text, from)
        VEC_PUSH_IN(arena, to, *text);
}

bool strings_hold(const string_vec *strings, const char *text)
{
    VEC_EACH (string, strings) {
        if (!strcmp(*string, text))
            return true;
    }
    return false;
}
