/* Kbuild refuses a separate build folder for a tree that was configured or built in place, and any
 * path with a space. So it runs on a stage of links that leaves out what a configuration made. With
 * the build folder inside the stage all its paths are relative, and both can move. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/kernel.h"
#include "indexer/discover/script.h"

static const char *const LEFT_OUT[] = {"include/config", "include/generated",
                                       "arch/*/include/generated", NULL};
static const char *const ABOVE_LEFT_OUT[] = {"include", "arch", "arch/*", "arch/*/include", NULL};

static bool matches_path(const char *path, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        if (!fnmatch(*patterns, path, FNM_PATHNAME))
            return true;
    }
    return false;
}

static bool link_folder(struct discovery *d, const char *stage, const char *below)
{
    const char *source = path_join(d->arena, d->project->root, below);
    DIR *folder = opendir(source);
    if (!folder)
        return error_errno(d->err, "%s", source);
    bool ok = make_folders(path_join(d->arena, stage, below), d->err);
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        const char *name = path_join(d->arena, below, entry->d_name);
        const char *target = path_join(d->arena, source, entry->d_name);
        const char *link = path_join(d->arena, stage, name);
        if (entry->d_name[0] == '.' || matches_path(name, LEFT_OUT))
            continue;
        if (matches_path(name, ABOVE_LEFT_OUT) && is_folder(target))
            ok = link_folder(d, stage, name);
        else if (symlink(target, link) != 0 && errno != EEXIST)
            ok = error_errno(d->err, "cannot make the link %s", link);
    }
    closedir(folder);
    return ok;
}

static bool suits_make(const char *path)
{
    return !strpbrk(path, " \t\n:;#$%&|<>()[]{}*?!'\"`\\=,");
}

const char *stage_make_folder(struct discovery *d, const char *name)
{
    if (suits_make(d->work_folder)) {
        const char *folder = path_join(d->arena, d->work_folder, name);
        return remove_tree(folder, d->err) && make_folders(folder, d->err) ? folder : NULL;
    }
    const char *parent = getenv("TMPDIR");
    parent = parent ? path_real(d->arena, parent) : NULL;
    char *folder =
        path_join(d->arena, parent && suits_make(parent) ? parent : "/tmp", "rdmaxref-XXXXXX");
    if (!mkdtemp(folder)) {
        error_errno(d->err, "cannot make the folder %s", folder);
        return NULL;
    }
    return path_real(d->arena, folder);
}

static bool move_folder(struct discovery *d, const char *from, const char *to)
{
    if (!rename(from, to))
        return true;
    if (errno != EXDEV)
        return error_errno(d->err, "cannot move %s to %s", from, to);
    struct script move = {"move the build folder", .words = words_of(d, "mv", from, to, NULL)};
    return run_script(d, &move) != NULL;
}

bool stage_open(struct discovery *d, bool keeps_build, struct stage *out)
{
    const char *build = d->project->build_folder;
    out->folder = stage_make_folder(d, "stage");
    if (!out->folder)
        return false;
    out->build_folder = path_join(d->arena, out->folder, "rdmaxref-build");
    bool ok = keeps_build ? move_folder(d, build, out->build_folder)
                          : remove_tree(build, d->err) && make_folders(out->build_folder, d->err);
    if (ok && link_folder(d, out->folder, ""))
        return true;
    stage_close(d, out, false);
    return false;
}

bool stage_close(struct discovery *d, const struct stage *stage, bool keeps_build)
{
    unlink(path_join(d->arena, stage->build_folder, "source")); /* Kbuild's link to the stage */
    bool ok = !keeps_build || move_folder(d, stage->build_folder, d->project->build_folder);
    struct error left_behind;
    remove_tree(stage->folder, &left_behind);
    return ok;
}

const char *stage_resolve(const struct discovery *d, const struct stage *stage, const char *path)
{
    const char *below = path_below(stage->build_folder, path);
    if (below)
        return absolute_path(d->arena, d->project->build_folder, below);
    below = path_below(stage->folder, path);
    return below ? absolute_path(d->arena, d->project->root, below) : path;
}
