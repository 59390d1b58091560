#include "indexer/discover/discover.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/languages.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/walk.h"

enum {
    LARGE_TREE_UNITS = 4000 /* whose analysis takes 1.5 GB */
};

/* `name` below the root, real unless a link leads out of the tree. NULL if it does not exist. */
static const char *scope_path(struct discovery *d, const char *name)
{
    const char *path = absolute_path(d->arena, d->project->root, name);
    const char *real = source_location(d->arena, path);
    return !real || path_below(d->project->root, real) ? real : path;
}

static bool add_named_paths(struct discovery *d, const char *option, const string_vec *names,
                            string_vec *paths)
{
    const char *root = d->project->root;
    VEC_EACH (name, names) {
        const char *path = scope_path(d, *name);
        if (!path)
            return error_errno(d->err, "%s %s: not found in %s", option, *name, root);
        if (!path_below(root, path))
            return error_set(d->err, "%s %s: lies outside the tree %s", option, *name, root);
        VEC_PUSH_IN(d->arena, paths, path);
    }
    return true;
}

static void add_existing_paths(struct discovery *d, const string_vec *names, string_vec *paths)
{
    VEC_EACH (name, names) {
        const char *path = scope_path(d, *name);
        if (path)
            VEC_PUSH_IN(d->arena, paths, path);
    }
}

size_t large_tree_units(void)
{
    const char *chosen = getenv("RDMAXREF_LARGE_TREE");
    return chosen && *chosen ? strtoul(chosen, NULL, 10) : LARGE_TREE_UNITS;
}

bool choose_focus(struct discovery *d)
{
    struct project *project = d->project;
    const string_vec *named = &d->request->focus;
    project->has_focus =
        named->count || (d->default_focus.count && project->units.count > large_tree_units());
    if (project->has_focus && !named->count)
        add_existing_paths(d, &d->default_focus, &project->focus);
    return add_named_paths(d, "--focus", named, &project->focus);
}

static int compare_locations(const void *a, const void *b)
{
    return strcmp(((const struct linked_file *)a)->location,
                  ((const struct linked_file *)b)->location);
}

/* Of several links to one file, the first by name counts. */
static void add_linked_files(struct discovery *d, const struct strmap *links)
{
    struct project *project = d->project;
    struct strmap paths = {0};
    STRMAP_EACH (link, links) {
        const char *path = path_below(project->root, link->key);
        if (!path || path_below(project->root, link->value))
            continue;
        struct strmap_entry *best = strmap_entry(&paths, link->value);
        if (!best->value || strcmp(path, best->value) < 0)
            best->value = arena_strdup(d->arena, path);
    }
    project->linked_files.count = 0;
    STRMAP_EACH (entry, &paths)
        VEC_PUSH_IN(d->arena, &project->linked_files,
                    (struct linked_file){arena_strdup(d->arena, entry->key), entry->value});
    VEC_SORT(&project->linked_files, compare_locations);
    strmap_free(&paths);
}

static void list_sources(struct discovery *d)
{
    struct strmap links = {0};
    struct walk walk = {.wants = is_code_file,
                        .skipped_folder = path_real(d->arena, d->work_folder),
                        .through_links = &links};
    string_vec unreadable = {0};
    walk.unreadable_folders = &unreadable;
    d->sources = walk_files(&walk, &d->scope, d->arena);
    walk.unreadable_folders = NULL;
    sort_unique_strings(&unreadable);
    VEC_EACH (folder, &unreadable)
        if (!strings_hold(&d->project->unreadable_folders, *folder))
            discovery_note(d, "left out the folder %s, which cannot be read", *folder);
    d->project->unreadable_folders = unreadable;
    add_linked_files(d, &links);
    d->links_hash = 0;
    STRMAP_EACH (link, &links) {
        const char *way = path_below(d->project->root, link->key);
        if (way && is_source_file(way))
            d->links_hash += hash_string(hash_string(0, way), path_base(link->value));
    }
    /* In a tree made of links, the headers outside the scope are links too. */
    if (d->project->linked_files.count && !strings_hold(&d->scope, d->project->root)) {
        walk_files(&walk, &(string_vec){&d->project->root, 1}, d->arena);
        add_linked_files(d, &links);
    }
    strmap_free(&links);
}

const char *project_path_of(const struct project *project, const char *location)
{
    const char *path = path_below(project->root, location);
    if (path || !project->linked_files.count)
        return path;
    const struct linked_file *file =
        bsearch(&(struct linked_file){location}, project->linked_files.items,
                project->linked_files.count, sizeof *file, compare_locations);
    return file ? file->path : NULL;
}

const char *place_in_tree(const struct discovery *d, const char *location)
{
    const char *root = d->project->root;
    const char *path = path_below(root, location) ? NULL : project_path_of(d->project, location);
    return path ? path_join(d->arena, root, path) : location;
}

bool choose_scope(struct discovery *d, const string_vec *defaults)
{
    d->scope = (string_vec){0};
    if (!add_named_paths(d, "--only", &d->request->only, &d->scope))
        return false;
    if (!d->scope.count && defaults)
        add_existing_paths(d, defaults, &d->scope);
    else if (!d->scope.count)
        VEC_PUSH_IN(d->arena, &d->scope, d->project->root);
    list_sources(d);
    return true;
}

bool in_scope(const struct discovery *d, const char *path)
{
    VEC_EACH (part, &d->scope) {
        if (path_below(*part, path))
            return true;
    }
    if (d->takes_generated && d->project->build_folder &&
        path_below(d->project->build_folder, path))
        return true;
    /* A source that a symbolic link in scope leads to. */
    return sorted_strings_hold(&d->sources, path) ||
           sorted_strings_hold(&d->sources, place_in_tree(d, path));
}

bool open_work_folder(struct discovery *d)
{
    if (!make_folders(d->work_folder, d->err))
        return false;
    const char *real = path_real(d->arena, d->work_folder);
    if (!real)
        return error_errno(d->err, "%s", d->work_folder);
    d->work_folder = real;
    return true;
}

void discovery_note(const struct discovery *d, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s: ", d->request->name);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
}
