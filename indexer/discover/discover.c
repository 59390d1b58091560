#include "indexer/discover/discover.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "indexer/discover/walk.h"

static bool add_named_scope(struct discovery *d, const char *name)
{
    const char *root = d->project->root;
    const char *path = path_real(d->arena, path_join(d->arena, root, name));
    if (!path)
        return error_errno(d->err, "--only %s: not found in %s", name, root);
    if (!path_below(root, path))
        return error_set(d->err, "--only %s: lies outside the tree %s", name, root);
    VEC_PUSH_IN(d->arena, &d->scope, path);
    return true;
}

static void add_default_scope(struct discovery *d, const string_vec *defaults)
{
    VEC_EACH (name, defaults) {
        const char *path = path_real(d->arena, path_join(d->arena, d->project->root, *name));
        if (path)
            VEC_PUSH_IN(d->arena, &d->scope, path);
    }
}

bool choose_scope(struct discovery *d, const string_vec *defaults)
{
    d->scope = (string_vec){0};
    VEC_EACH (name, &d->request->only) {
        if (!add_named_scope(d, *name))
            return false;
    }
    if (!d->scope.count && defaults)
        add_default_scope(d, defaults);
    else if (!d->scope.count)
        VEC_PUSH_IN(d->arena, &d->scope, d->project->root);

    struct walk walk = {.wants = is_c_file, .skipped_folder = path_real(d->arena, d->work_folder)};
    d->sources = walk_files(&walk, &d->scope, d->arena);
    return true;
}

bool in_scope(const struct discovery *d, const char *path)
{
    VEC_EACH (part, &d->scope) {
        if (path_below(*part, path))
            return true;
    }
    /* A source that a symbolic link in scope leads to. */
    return sorted_strings_hold(&d->sources, path);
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
