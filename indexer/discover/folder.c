/* Sources without a build description: a plain folder, or files named one by one. */
#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "indexer/discover/discover.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/includes.h"

/* A single file may lie in a home folder, which is no tree to search to its end. */
enum {
    ENTRIES_AROUND_FILES = 20000
};

static bool is_includable(const char *name)
{
    return is_c_file(name) || ends_with(name, ".inc") || ends_with(name, ".def");
}

static bool build_scripts_mention(const struct discovery *d, const char *word)
{
    static const char *const SCRIPTS[] = {"Makefile",     "GNUmakefile",    "Makefile.am",
                                          "configure.ac", "CMakeLists.txt", "meson.build"};
    struct strbuf text = {0};
    struct error absent;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(SCRIPTS) && !found; i++) {
        const char *path = path_join(d->arena, d->project->root, SCRIPTS[i]);
        found = source_read(path, &text, NULL, &absent) && strstr(strbuf_text(&text), word);
    }
    strbuf_free(&text);
    return found;
}

/* The two macros that builds commonly pass, and without which their sources do not parse. */
static string_vec conventional_macros(const struct discovery *d)
{
    string_vec flags = {0};
    if (build_scripts_mention(d, "-D_GNU_SOURCE"))
        VEC_PUSH_IN(d->arena, &flags, "-D_GNU_SOURCE");
    if (is_file(path_join(d->arena, d->project->root, "config.h")))
        VEC_PUSH_IN(d->arena, &flags, "-DHAVE_CONFIG_H");
    return flags;
}

/* The files of one folder share their flags, so that they can share parsed headers. */
static void add_units(struct discovery *d, const string_vec *sources, size_t entry_limit)
{
    struct include_finder finder = {
        .root = d->project->root,
        .walk = {.wants = is_includable, .entry_limit = entry_limit, .keeps_link_names = true},
        .given_flags = &d->given_flags,
        .arena = d->arena,
    };
    finder.walk.skipped_folder = path_real(d->arena, d->work_folder);
    struct strmap folders = {0};
    VEC_EACH (source, sources) {
        struct strmap_entry *entry = strmap_entry(&folders, path_folder(d->arena, *source));
        if (!entry->value)
            entry->value = ARENA_NEW(d->arena, string_vec);
        VEC_PUSH_IN(d->arena, (string_vec *)entry->value, *source);
    }
    string_vec macros = conventional_macros(d);
    STRMAP_EACH (folder, &folders) {
        const string_vec *files = folder->value;
        string_vec found = find_include_flags(&finder, files->items, files->count);
        VEC_EACH (file, files) {
            struct unit_command unit = {.path = *file, .directory = d->project->root};
            append_strings(d->arena, &unit.flags, &macros);
            append_strings(d->arena, &unit.flags, &d->given_flags);
            append_strings(d->arena, &unit.flags, &found);
            VEC_PUSH_IN(d->arena, &d->project->units, unit);
        }
    }
    strmap_free(&folders);
    include_finder_free(&finder);
}

bool discover_folder(struct discovery *d)
{
    if (!choose_scope(d, NULL))
        return false;
    string_vec sources = {0};
    VEC_EACH (path, &d->sources) {
        if (is_c_source(*path))
            VEC_PUSH_IN(d->arena, &sources, *path);
    }
    add_units(d, &sources, 0);
    return true;
}

bool discover_files(struct discovery *d, const char *json_path)
{
    VEC_EACH (name, &d->request->files) {
        const char *path = path_real(d->arena, *name);
        if (!path)
            return error_errno(d->err, "%s", *name);
        if (!is_file(path) || !is_c_file(*name))
            return error_set(d->err, "%s: not a C source or header file", *name);
        VEC_PUSH_IN(d->arena, &d->sources, path);
    }
    sort_unique_strings(&d->sources);
    if (json_path)
        return discover_compile_commands(d, json_path);
    add_units(d, &d->sources, ENTRIES_AROUND_FILES);
    return true;
}
