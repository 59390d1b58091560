/* Recognises a tree, lets the reader of its kind list the units, and puts them in order. */
#include <string.h>

#include "base/file.h"
#include "indexer/discover/discover.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/walk.h"
#include "indexer/discover/words.h"

static int compare_units(const void *a, const void *b)
{
    const struct unit_command *x = a;
    const struct unit_command *y = b;
    int order = strcmp(x->path, y->path);
    if (!order)
        order = strcmp(x->target ? x->target->name : "", y->target ? y->target->name : "");
    for (size_t i = 0; !order && i < x->flags.count && i < y->flags.count; i++)
        order = strcmp(x->flags.items[i], y->flags.items[i]);
    return order ? order : COMPARE(x->flags.count, y->flags.count);
}

static void settle_units(struct discovery *d, bool limited_to_scope)
{
    struct project *project = d->project;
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

static const char *own_compile_commands(const struct discovery *d)
{
    const char *path = path_join(d->arena, d->project->root, "compile_commands.json");
    return is_file(path) ? path : NULL;
}

static void point_to_enclosing_kernel(const struct discovery *d)
{
    const char *root = d->project->root;
    for (const char *above = root; above[1];) {
        above = path_folder(d->arena, above);
        if (is_kernel_tree(d->arena, above)) {
            discovery_note(d, "this is part of a kernel; for its flags, index %s with --only %s",
                           above, path_below(above, root));
            return;
        }
    }
}

/* False if the tree does not say how it is built. */
static bool recognise_build(struct discovery *d, const char **json_path)
{
    const struct tree_request *request = d->request;
    struct project *project = d->project;
    if (!project->root)
        *json_path = request->path;
    else if (request->compile_commands)
        *json_path = request->compile_commands;
    else if (is_kernel_tree(d->arena, project->root))
        project->kind = "kernel";
    else if (!(*json_path = own_compile_commands(d)) && !request->no_build_scripts &&
             is_cmake_project(d->arena, project->root))
        project->kind = "cmake";
    if (*json_path)
        project->kind = "compile-commands";
    return project->kind != NULL;
}

static bool read_build(struct discovery *d, const char *json_path)
{
    bool ok = false;
    if (json_path)
        ok = discover_compile_commands(d, json_path) && choose_scope(d, NULL);
    else
        ok = !strcmp(d->project->kind, "kernel") ? discover_kernel(d) : discover_cmake(d);
    VEC_EACH (unit, &d->project->units)
        append_strings(d->arena, &unit->flags, &d->given_flags);
    return ok;
}

static bool read_tree(struct discovery *d)
{
    const struct tree_request *request = d->request;
    const char *json_path = NULL;
    bool is_built =
        (!request->files.count || request->compile_commands) && recognise_build(d, &json_path);
    if (request->kconfig && !(is_built && !strcmp(d->project->kind, "kernel")))
        return error_set(d->err, "--kconfig is for a kernel tree, and %s is not read as one",
                         request->path);
    if (is_built)
        return read_build(d, json_path);

    point_to_enclosing_kernel(d);
    d->project->kind = request->files.count ? "files" : "folder";
    return request->files.count ? discover_files(d) : discover_folder(d);
}

bool project_discover(const struct tree_request *request, const char *work_folder,
                      struct arena *arena, struct project *out, struct error *err)
{
    *out = (struct project){0};
    struct discovery d = {request, work_folder, arena, out, err};
    const char *path = path_real(arena, request->path);
    if (!path)
        return error_errno(err, "%s", request->path);
    if (is_folder(path))
        out->root = path;
    else if (!ends_with(request->path, ".json"))
        return error_set(err, "%s: not a folder, a C file or a compile_commands.json",
                         request->path);

    if (!read_given_flags(&d) || !read_tree(&d))
        return false;
    settle_units(&d, request->only.count || !strcmp(out->kind, "kernel"));
    if (!out->units.count && !out->other_files.count)
        return error_set(err, "%s: no C source files found%s", request->path,
                         request->only.count ? " in the paths given with --only" : "");
    return true;
}
