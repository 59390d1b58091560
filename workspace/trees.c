#include "workspace/trees.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "db/trees.h"

static bool name_tree(struct db *db, struct tree_request *tree, struct arena *arena,
                      struct error *err)
{
    const char *folder = is_folder(tree->path) ? tree->path : path_folder(arena, tree->path);
    tree_row_vec stored = db_trees(db, arena);
    VEC_EACH (row, &stored) {
        if (strcmp(row->root, folder) == 0 && row->is_single_files == (tree->files.count > 0)) {
            tree->name = row->name;
            return true;
        }
    }
    tree->name = *path_base(folder) ? path_base(folder) : "root";

    /* If the tree of that name is gone from its place, this is where it moved to. */
    const struct tree_row *namesake = db_tree_named(db, tree->name, arena);
    if (!namesake || namesake->is_single_files)
        return true;
    const char *root = namesake->root;
    if (!tree->files.count && (!is_folder(root) || path_below(root, folder)))
        return true;
    return error_set(err,
                     "the index already has a tree '%s', at %s; write NAME=%s to add this one, "
                     "or %s=%s to replace it",
                     tree->name, root, tree->path, tree->name, tree->path);
}

static bool has_tree(const tree_request_vec *trees, const char *name)
{
    VEC_EACH (tree, trees)
        if (strcmp(tree->name, name) == 0)
            return true;
    return false;
}

bool add_stored_trees(struct db *db, tree_request_vec *trees, struct arena *arena,
                      struct error *err)
{
    tree_row_vec stored = db_trees(db, arena);
    VEC_EACH (row, &stored) {
        struct tree_request tree;
        if (has_tree(trees, row->name))
            continue;
        if (!tree_request_from_json(row->options, arena, &tree, err))
            return false;
        tree.name = row->name;
        VEC_PUSH_IN(arena, trees, tree);
    }
    VEC_EACH (tree, trees)
        if (access(tree->path, F_OK) != 0)
            return error_set(err,
                             "tree '%s' is no longer at %s; say where it is with 'rdmaxref index "
                             "%s=FOLDER', or drop it with 'rdmaxref index --forget %s'",
                             tree->name, tree->path, tree->name, tree->name);
    return db_ok(db, err);
}

static bool name_trees(struct db *db, tree_request_vec *trees, struct arena *arena,
                       struct error *err)
{
    VEC_EACH (tree, trees) {
        if (!tree->name && !name_tree(db, tree, arena, err))
            return false;
        for (const struct tree_request *other = trees->items; other < tree; other++)
            if (strcmp(other->name, tree->name) == 0)
                return error_set(err, "two trees are called '%s'; name them as NAME=TREE",
                                 tree->name);
    }
    return true;
}

static void apply_options(const struct tree_options *options, struct tree_request *tree)
{
    if (options->compile_commands)
        tree->compile_commands = options->compile_commands;
    if (options->kconfig)
        tree->kconfig = options->kconfig;
    if (options->kernel_dir)
        tree->kernel_dir = options->kernel_dir;
    if (options->only.count || options->scope) {
        tree->only = options->only;
        tree->scope = options->scope;
    }
    if (options->flags.count) {
        tree->flags = options->flags;
        tree->flags_folder = options->flags_folder;
    }
    tree->no_pch |= options->no_pch;
    tree->completes |= options->completes;
    tree->no_build_scripts |= options->no_build_scripts;
}

/* It is for the trees that have its first path. If none has, discovery says so. */
static void apply_focus(const string_vec *focus, tree_request_vec *trees, struct arena *arena)
{
    bool is_taken = false;
    VEC_EACH (tree, trees)
        if (access(path_join(arena, tree->path, focus->items[0]), F_OK) == 0) {
            tree->focus = *focus;
            is_taken = true;
        }
    if (!is_taken && trees->count)
        trees->items[0].focus = *focus;
}

bool settle_trees(struct db *db, const struct tree_options *options, tree_request_vec *trees,
                  struct arena *arena, struct error *err)
{
    if (!(trees->count ? name_trees : add_stored_trees)(db, trees, arena, err))
        return false;
    VEC_EACH (tree, trees)
        apply_options(options, tree);
    if (options->focus.count)
        apply_focus(&options->focus, trees, arena);
    return true;
}

bool take_project_flags(struct tree_request *tree, const struct project_file *chosen,
                        struct arena *arena, struct error *err)
{
    if (tree->flags.count)
        return true;
    const char *path =
        project_file_find(tree->files.count ? tree->files.items[0] : tree->path, arena);
    struct project_file own = {0};
    if (!chosen && path && !project_file_load(path, arena, &own, err))
        return false;
    const struct project_file *project = chosen ? chosen : &own;
    tree->flags = project->flags;
    tree->flags_folder = project->folder;
    tree->has_project_flags = !project->path || (path && !strcmp(path, project->path));
    return true;
}
