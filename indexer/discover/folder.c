/* Sources without a build description: a plain folder, or files named one by one. */
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/source.h"
#include "indexer/discover/discover.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/includes.h"
#include "indexer/discover/makefile.h"

/* A single file may lie in a home folder, which is no tree to search to its end. */
enum {
    ENTRIES_AROUND_FILES = 20000
};

static const char *const BUILD_SCRIPTS[] = {
    "Makefile",     "GNUmakefile",    "Makefile.am", "configure",
    "configure.ac", "CMakeLists.txt", "meson.build", NULL};

static bool is_includable(const char *name)
{
    return is_code_file(name) || ends_with(name, ".inc") || ends_with(name, ".def");
}

static bool holds_any(struct arena *arena, const char *folder, const char *const *names)
{
    for (; *names; names++) {
        if (!access(path_join(arena, folder, *names), F_OK))
            return true;
    }
    return false;
}

/* The highest folder above a named file that looks like a part of its project. The root may be
 * /tmp, where a config.h is somebody else's. */
static const char *project_around(const struct discovery *d, const char *file)
{
    const char *root = d->project->root;
    if (!strcmp(path_base(root), "src"))
        root = path_folder(d->arena, root);
    const char *top = path_folder(d->arena, file);
    for (const char *above = top; path_below(root, above) && above[1];
         above = path_folder(d->arena, above)) {
        if (holds_any(d->arena, above, BUILD_SCRIPTS) ||
            is_folder(path_join(d->arena, above, "include")))
            top = above;
    }
    return top;
}

static bool build_scripts_mention(struct arena *arena, const char *top, const char *word)
{
    struct strbuf text = {0};
    struct error absent;
    bool found = false;
    for (const char *const *name = BUILD_SCRIPTS; *name && !found; name++)
        found = source_read(path_join(arena, top, *name), &text, NULL, &absent) &&
                strstr(strbuf_text(&text), word);
    strbuf_free(&text);
    return found;
}

/* What the build would pass, as far as that can be told without running it; then the user's. */
static string_vec common_flags(const struct discovery *d, const char *top)
{
    string_vec guessed = makefile_flags(top, d->arena);
    if (build_scripts_mention(d->arena, top, "-D_GNU_SOURCE"))
        VEC_PUSH_IN(d->arena, &guessed, "-D_GNU_SOURCE");
    /* The compiler's default is C++17, which reads older code too. */
    if (build_scripts_mention(d->arena, top, "++20") ||
        build_scripts_mention(d->arena, top, "++2a") ||
        build_scripts_mention(d->arena, top, "CXX_STANDARD 20") ||
        build_scripts_mention(d->arena, top, "cxx_std_20"))
        VEC_PUSH_IN(d->arena, &guessed, "-std=gnu++20");
    if (is_file(path_join(d->arena, top, "config.h")))
        VEC_PUSH_IN(d->arena, &guessed, "-DHAVE_CONFIG_H");

    /* The first folder that has a header wins, and the last definition of a macro. */
    string_vec flags = {0};
    VEC_EACH (flag, &guessed) {
        if (!include_folder_of(*flag) && !strings_hold(&flags, *flag))
            VEC_PUSH_IN(d->arena, &flags, *flag);
    }
    append_strings(d->arena, &flags, &d->given_flags);
    VEC_EACH (flag, &guessed) {
        if (include_folder_of(*flag))
            VEC_PUSH_IN(d->arena, &flags, *flag);
    }
    return flags;
}

/* The files of one folder share their flags, so that they can share parsed headers. */
static void add_units(struct discovery *d, const char *top, const string_vec *sources,
                      size_t entry_limit)
{
    string_vec common = common_flags(d, top);
    string_vec searched = {0};
    append_strings(d->arena, &searched, &common);
    append_strings(d->arena, &searched, &d->environment_flags);
    struct include_finder finder = {
        .root = top,
        .walk = {.wants = is_includable, .entry_limit = entry_limit},
        .given_flags = &searched,
        .unsaved = d->project->unsaved,
        .arena = d->arena,
    };
    finder.walk.skipped_folder = path_real(d->arena, d->work_folder);
    struct strmap folders = {0};
    VEC_EACH (source, sources) {
        struct strmap_entry *entry =
            strmap_entry(&folders, path_folder(d->arena, place_in_tree(d, *source)));
        if (!entry->value)
            entry->value = ARENA_NEW(d->arena, string_vec);
        VEC_PUSH_IN(d->arena, (string_vec *)entry->value, *source);
    }
    STRMAP_EACH (folder, &folders) {
        const string_vec *files = folder->value;
        string_vec found = find_include_flags(&finder, folder->key, files->items, files->count);
        VEC_EACH (file, files) {
            struct unit_command unit = {.path = *file, .directory = d->project->root};
            append_strings(d->arena, &unit.flags, &common);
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
        if (is_source_file(*path))
            VEC_PUSH_IN(d->arena, &sources, *path);
    }
    add_units(d, d->project->root, &sources, 0);
    return true;
}

bool discover_files(struct discovery *d, const char *json_path)
{
    VEC_EACH (name, &d->request->files) {
        const char *path = source_location(d->arena, *name);
        if (!path)
            return error_errno(d->err, "%s", *name);
        if (!is_file(path) || !is_code_file(*name))
            return error_set(d->err, "%s: not a source or header file of C or C++", *name);
        VEC_PUSH_IN(d->arena, &d->sources, path);
    }
    sort_unique_strings(&d->sources);
    if (json_path)
        return discover_compile_commands(d, json_path);
    for (size_t first = 0, end = 0; first < d->sources.count; first = end) {
        const char *top = project_around(d, d->sources.items[first]);
        while (++end < d->sources.count && !strcmp(project_around(d, d->sources.items[end]), top))
            continue;
        add_units(d, top, &(string_vec){d->sources.items + first, end - first},
                  ENTRIES_AROUND_FILES);
    }
    return true;
}
