#include "cli/tree_arguments.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "db/trees.h"

static bool resolve(struct invocation *call, const char *path, const char **real)
{
    *real = path_real(&call->arena, path);
    return *real || error_errno(&call->error, "%s", path);
}

static bool apply_options(struct invocation *call, struct tree_request *tree)
{
    const char *commands = option_value(call, "compile-commands");
    const char *kconfig = option_value(call, "kconfig");
    if ((commands && !resolve(call, commands, &tree->compile_commands)) ||
        (kconfig && !resolve(call, kconfig, &tree->kconfig)))
        return false;
    if (option_given(call, "only"))
        tree->only = option_values(call, "only");
    tree->no_pch |= option_given(call, "no-pch");
    tree->no_build_scripts |= option_given(call, "no-build-scripts");
    if (!call->flags.count)
        return true;
    tree->flags = call->flags;
    return resolve(call, ".", &tree->flags_folder);
}

static struct tree_request *tree_for_file(struct invocation *call, tree_request_vec *trees,
                                          const char *name, const char *file)
{
    VEC_EACH (tree, trees)
        if (tree->files.count &&
            (name && tree->name ? !strcmp(name, tree->name) : name == tree->name))
            return tree;

    /* Paths read best from where the user stands. */
    const char *here = path_real(&call->arena, ".");
    bool is_here = here && strcmp(here, "/") != 0 && path_below(here, file);
    VEC_PUSH_IN(&call->arena, trees,
                (struct tree_request){.name = name,
                                      .path = is_here ? here : path_folder(&call->arena, file)});
    return &VEC_LAST(trees);
}

static bool add_argument(struct invocation *call, tree_request_vec *trees, const char *argument)
{
    const char *name = NULL, *path = argument;
    size_t length = strcspn(argument, "=/");
    if (argument[length] == '=' && length && access(argument, F_OK) != 0) {
        name = arena_strndup(&call->arena, argument, length);
        path = argument + length + 1;
    }
    if (!resolve(call, path, &path))
        return false;
    if (is_folder(path) || ends_with(path, ".json")) {
        VEC_PUSH_IN(&call->arena, trees, (struct tree_request){.name = name, .path = path});
        return true;
    }
    struct tree_request *tree = tree_for_file(call, trees, name, path);
    while (!path_below(tree->path, path))
        tree->path = path_folder(&call->arena, tree->path);
    VEC_PUSH_IN(&call->arena, &tree->files, path);
    return true;
}

bool trees_from_arguments(struct invocation *call, tree_request_vec *trees)
{
    VEC_EACH (argument, &call->arguments)
        if (!add_argument(call, trees, *argument))
            return false;
    const char *commands = option_value(call, "compile-commands");
    if (!trees->count && commands && !is_file(call->db_path) &&
        !add_argument(call, trees, commands))
        return false;
    VEC_EACH (tree, trees)
        if (!apply_options(call, tree))
            return false;
    return true;
}

static bool name_tree(struct invocation *call, struct db *db, struct tree_request *tree)
{
    const char *folder = is_folder(tree->path) ? tree->path : path_folder(&call->arena, tree->path);
    tree_row_vec stored = db_trees(db, &call->arena);
    VEC_EACH (row, &stored) {
        if (strcmp(row->root, folder) == 0 && row->is_single_files == (tree->files.count > 0)) {
            tree->name = row->name;
            return true;
        }
    }
    tree->name = *path_base(folder) ? path_base(folder) : "root";

    /* If the tree of that name is gone from its place, this is where it moved to. */
    const struct tree_row *namesake = db_tree_named(db, tree->name, &call->arena);
    if (!namesake || namesake->is_single_files)
        return true;
    const char *root = namesake->root;
    if (!tree->files.count && (!is_folder(root) || path_below(root, folder)))
        return true;
    return error_set(&call->error,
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

static bool add_stored_trees(struct invocation *call, struct db *db, bool takes_options,
                             tree_request_vec *trees)
{
    tree_row_vec stored = db_trees(db, &call->arena);
    VEC_EACH (row, &stored) {
        struct tree_request tree;
        if (has_tree(trees, row->name))
            continue;
        if (!tree_request_from_json(row->options, &call->arena, &tree, &call->error) ||
            (takes_options && !apply_options(call, &tree)))
            return false;
        tree.name = row->name;
        VEC_PUSH_IN(&call->arena, trees, tree);
    }
    VEC_EACH (tree, trees)
        if (access(tree->path, F_OK) != 0)
            return error_set(&call->error,
                             "tree '%s' is no longer at %s; say where it is with 'rdmaxref index "
                             "%s=FOLDER', or drop it with 'rdmaxref index --forget %s'",
                             tree->name, tree->path, tree->name, tree->name);
    return db_ok(db, &call->error);
}

bool add_other_trees(struct invocation *call, struct db *db, tree_request_vec *trees)
{
    return add_stored_trees(call, db, false, trees) &&
           (trees->count || error_set(&call->error, "name a tree: rdmaxref index TREE"));
}

bool trees_from_database(struct invocation *call, struct db *db, tree_request_vec *trees)
{
    if (!trees->count)
        return add_stored_trees(call, db, true, trees);
    VEC_EACH (tree, trees) {
        if (!tree->name && !name_tree(call, db, tree))
            return false;
        for (const struct tree_request *other = trees->items; other < tree; other++)
            if (strcmp(other->name, tree->name) == 0)
                return error_set(&call->error, "two trees are called '%s'; name them as NAME=TREE",
                                 tree->name);
    }
    return true;
}
