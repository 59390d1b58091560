/* Recognises a tree, lets the reader of its kind list the units, and puts them in order. */
#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/words.h"
#include "indexer/discover/completion.h"
#include "indexer/discover/cxx.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/includes.h"
#include "indexer/discover/walk.h"

static int compare_units(const void *a, const void *b)
{
    const struct unit_command *x = a;
    const struct unit_command *y = b;
    int order = strcmp(x->path, y->path);
    if (!order)
        order = strcmp(x->target ? x->target->name : "", y->target ? y->target->name : "");
    if (!order)
        order = strcmp(x->link ? x->link : "", y->link ? y->link : "");
    for (size_t i = 0; !order && i < x->flags.count && i < y->flags.count; i++)
        order = strcmp(x->flags.items[i], y->flags.items[i]);
    return order ? order : COMPARE(x->flags.count, y->flags.count);
}

/* A link in a build folder makes no new file of the tree. */
static void resolve_foreign_link(const struct discovery *d, struct unit_command *unit)
{
    const char *build_folder = d->project->build_folder;
    if (project_path_of(d->project, unit->path) &&
        !(build_folder && path_below(build_folder, unit->path)))
        return;
    const char *real = path_real(d->arena, unit->path);
    if (real && strcmp(real, unit->path) != 0) {
        unit->link = unit->path;
        unit->path = real;
    }
}

/* Meson forces in a header that is on the include path only in its precompiled form, or not at
 * all before the build. Its text lies somewhere in the tree. */
static void find_forced_headers(const struct discovery *d, struct unit_command *unit)
{
    VEC_EACH (flag, &unit->flags) {
        const char *name = starts_with(*flag, "-include") ? *flag + strlen("-include") : "/";
        if (name[0] == '/')
            continue;
        bool is_found = false;
        VEC_EACH (other, &unit->flags)
            is_found = is_found || (include_folder_of(*other) &&
                                    is_file(path_join(d->arena, include_folder_of(*other), name)));
        if (is_found || system_header(d->arena, name))
            continue;
        const char *end = arena_printf(d->arena, "/%s", name);
        VEC_EACH (source, &d->sources)
            if (ends_with(*source, end))
                *flag = arena_printf(d->arena, "-include%s", *source);
    }
}

static void settle_units(struct discovery *d, bool limited_to_scope)
{
    struct project *project = d->project;
    VEC_EACH (unit, &project->units) {
        resolve_foreign_link(d, unit);
        find_forced_headers(d, unit);
        append_strings(d->arena, &unit->flags, &d->environment_flags);
    }
    VEC_SORT(&project->units, compare_units);
    string_vec compiled = {0};
    size_t kept = 0;
    VEC_EACH (unit, &project->units) {
        if ((limited_to_scope && !in_scope(d, unit->path)) ||
            (kept && !compare_units(unit, &project->units.items[kept - 1])))
            continue;
        project->units.items[kept++] = *unit;
        VEC_PUSH(&compiled, unit->path);
    }
    project->units.count = kept;
    VEC_EACH (source, &d->sources) {
        if (!sorted_strings_hold(&compiled, *source))
            VEC_PUSH_IN(d->arena, &project->other_files, *source);
    }
    VEC_FREE(&compiled);
}

static bool read_given_flags(struct discovery *d)
{
    const char *folder = d->request->flags_folder;
    if (!folder && !(folder = path_real(d->arena, ".")))
        folder = "/";
    string_vec words = d->request->flags;
    if (!expand_response_files(&words, folder, d->arena, d->err))
        return false;
    d->given_flags = read_compiler_flags(&words, folder, d->arena);
    return true;
}

/* As flags, they are stored with each unit, and a change is seen. An empty entry is ".". */
static void read_search_path(struct discovery *d, const char *variable, const char *option)
{
    const char *value = getenv(variable), *here = path_real(d->arena, ".");
    char *rest = value && *value ? arena_strdup(d->arena, value) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        VEC_PUSH_IN(
            d->arena, &d->environment_flags,
            arena_printf(d->arena, "%s%s", option,
                         absolute_path(d->arena, here ? here : "/", *folder ? folder : ".")));
}

static const char *own_compile_commands(const struct discovery *d)
{
    const char *path = path_join(d->arena, d->project->root, "compile_commands.json");
    return is_file(path) ? path : NULL;
}

static void point_to_enclosing_kernel(const struct discovery *d)
{
    const char *root = d->project->root;
    const char *above = root ? kernel_around(d->arena, root) : NULL;
    if (above && strcmp(above, root) != 0)
        discovery_note(d, "this is part of a kernel; for its flags, index %s with --only %s", above,
                       path_below(above, root));
}

enum tree_kind {
    KIND_KERNEL,
    KIND_MODULE,
    KIND_CMAKE,
    KIND_COMPILE_COMMANDS,
    KIND_FOLDER,
    KIND_FILES,
};

static const char *const KIND_NAMES[] = {"kernel",           "module", "cmake",
                                         "compile-commands", "folder", "files"};

bool is_source_name(const char *path)
{
    return is_code_file(path);
}

bool describes_build(const char *kind, const char *path)
{
    static const char *const NAMES[] = {"Makefile*", "GNUmakefile", "makefile", "*.mk",
                                        "Kbuild*",   "Kconfig*",    "*.cmake",  "CMakeLists.txt",
                                        "*.in",      "*.tbl"};
    bool reads_top_only = !strcmp(kind, KIND_NAMES[KIND_FOLDER]);

    if (!strcmp(kind, KIND_NAMES[KIND_COMPILE_COMMANDS]) || !strcmp(kind, KIND_NAMES[KIND_FILES]) ||
        (reads_top_only && strchr(path, '/')))
        return false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (!fnmatch(NAMES[i], path_base(path), 0))
            return true;
    return false;
}

/* With flags and no kernel to ask, the user has said how the folder is compiled. */
static bool is_module(const struct discovery *d)
{
    const struct tree_request *request = d->request;
    return !request->no_build_scripts && looks_like_module(d->arena, d->project->root) &&
           (!request->flags.count || kernel_of_module(d));
}

/* Sets `json_path` if the commands are to come from a compile_commands.json. */
static enum tree_kind recognise(const struct discovery *d, const char **json_path)
{
    const struct tree_request *request = d->request;
    const char *root = d->project->root;
    *json_path = root ? request->compile_commands : request->path;
    if (request->files.count)
        return KIND_FILES;
    if (root && looks_like_kernel(d->arena, root))
        return KIND_KERNEL;
    if (!*json_path && request->kernel_dir && looks_like_module(d->arena, root))
        return KIND_MODULE;
    if (*json_path || (*json_path = own_compile_commands(d)))
        return KIND_COMPILE_COMMANDS;
    if (!request->no_build_scripts && is_cmake_project(d->arena, root))
        return KIND_CMAKE;
    return is_module(d) ? KIND_MODULE : KIND_FOLDER;
}

/* A failed configuration need not end a lint: most code parses with guessed flags. */
static bool fall_back_to_folder(struct discovery *d)
{
    discovery_note(d, "%s", d->err->message);
    *d->err = (struct error){0};
    d->project->units.count = 0;
    d->project->build_folder = NULL;
    d->project->kind = KIND_NAMES[KIND_FOLDER];
    return discover_folder(d);
}

static bool read_tree(struct discovery *d, enum tree_kind kind, const char *json_path)
{
    if (d->request->kconfig && kind != KIND_MODULE && (kind != KIND_KERNEL || json_path))
        return error_set(d->err, "%s: --kconfig is for a kernel tree that is to be configured",
                         d->request->path);
    if (kind == KIND_FOLDER || kind == KIND_FILES) {
        if (d->request->kernel_dir)
            return error_set(d->err,
                             "%s: --kernel-dir is for a module's folder, with a Kbuild file or a "
                             "Makefile that sets obj-m",
                             d->request->path);
        point_to_enclosing_kernel(d);
        return kind == KIND_FILES ? discover_files(d, json_path) : discover_folder(d);
    }
    bool ok = false;
    if (kind == KIND_KERNEL)
        ok = discover_kernel(d, json_path);
    else if (kind == KIND_MODULE)
        ok = discover_module(d);
    else if (kind == KIND_CMAKE)
        ok = discover_cmake(d);
    else
        ok = discover_compile_commands(d, json_path) && choose_scope(d, NULL);
    if (!ok && kind == KIND_CMAKE && d->request->completes)
        return fall_back_to_folder(d);
    VEC_EACH (unit, &d->project->units)
        append_strings(d->arena, &unit->flags, &d->given_flags);
    return ok;
}

bool project_discover(const struct tree_request *request, const char *work_folder,
                      const struct unsaved_texts *unsaved, struct arena *arena, struct project *out,
                      struct error *err)
{
    *out = (struct project){.unsaved = unsaved};
    struct discovery d = {request, work_folder, arena, out, err};
    const char *path = path_real(arena, request->path);
    if (!path)
        return error_errno(err, "%s", request->path);
    if (is_folder(path))
        out->root = path;
    else if (fnmatch("*.json", request->path, FNM_CASEFOLD) != 0)
        return error_set(err, "%s: not a folder, a C file or a compile_commands.json",
                         request->path);

    const char *json_path = NULL;
    enum tree_kind kind = recognise(&d, &json_path);
    out->kind = KIND_NAMES[kind];
    read_search_path(&d, "CPATH", "-I");
    read_search_path(&d, "C_INCLUDE_PATH", "-isystem");
    read_search_path(&d, "CPLUS_INCLUDE_PATH", "-isystem");
    if (!read_given_flags(&d) || !read_tree(&d, kind, json_path))
        return false;
    bool is_user_space = kind != KIND_KERNEL && kind != KIND_MODULE &&
                         !kernel_around(arena, out->root) &&
                         !strings_hold(&d.given_flags, "-D__KERNEL__");
    bool has_commands = json_path || !strcmp(out->kind, KIND_NAMES[KIND_CMAKE]);
    if (is_user_space && request->completes && !complete_units(&d, has_commands))
        return false;
    if (is_user_space && !settle_languages(&d))
        return false;
    settle_units(&d, request->only.count || kind == KIND_KERNEL || kind == KIND_FILES);
    if (is_user_space)
        append_strings(arena, &out->other_files,
                       &out->unreadable_folders); /* they may hide RDMA code */
    if (!out->units.count && !out->other_files.count)
        return error_set(err, "%s: no C source files found%s", request->path,
                         request->only.count ? " in the paths given with --only" : "");
    return choose_focus(&d);
}
