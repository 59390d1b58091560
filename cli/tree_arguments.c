#include "cli/tree_arguments.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"

static bool resolve(struct invocation *call, const char *path, const char **real)
{
    *real = path_real(&call->arena, path);
    return *real || error_errno(&call->error, "%s", path);
}

static bool check_scope(struct invocation *call, const struct tree_options *options)
{
    if (!options->scope)
        return true;
    if (options->only.count)
        return error_set(&call->error, "--only replaces the scope, so it does not go with --scope");
    for (const char *const *scope = KERNEL_SCOPES; *scope; scope++)
        if (!strcmp(*scope, options->scope))
            return true;
    return error_set(&call->error, "--scope takes rdma, drivers or all, not '%s'", options->scope);
}

bool tree_options_from_arguments(struct invocation *call, struct tree_options *options)
{
    const char *commands = option_value(call, "compile-commands");
    const char *kconfig = option_value(call, "kconfig");
    const char *kernel_dir = option_value(call, "kernel-dir");
    *options = (struct tree_options){
        .project = call->project,
        .only = option_values(call, "only"),
        .scope = option_value(call, "scope"),
        .focus = option_values(call, "focus"),
        .flags = call->flags,
        .no_build_scripts = option_given(call, "no-build-scripts"),
        .no_pch = option_given(call, "no-pch"),
    };
    return check_scope(call, options) &&
           (!commands || resolve(call, commands, &options->compile_commands)) &&
           (!kconfig || resolve(call, kconfig, &options->kconfig)) &&
           (!kernel_dir || resolve(call, kernel_dir, &options->kernel_dir)) &&
           (!call->flags.count || resolve(call, ".", &options->flags_folder));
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
    const char *given = path;
    if (!resolve(call, given, &path))
        return false;
    if (is_folder(path) || ends_with(path, ".json")) {
        VEC_PUSH_IN(&call->arena, trees, (struct tree_request){.name = name, .path = path});
        return true;
    }
    const char *location = source_location(&call->arena, given);
    path = location ? location : path;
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
    return trees->count || !commands || is_file(call->db_path) ||
           add_argument(call, trees, commands);
}
