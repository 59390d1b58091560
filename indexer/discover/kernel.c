/* A Linux source tree. */
#include "indexer/discover/kernel.h"

#include <string.h>
#include <sys/utsname.h>

#include "base/assets.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "indexer/discover/script.h"
#include "indexer/discover/walk.h"

bool looks_like_kernel(struct arena *arena, const char *folder)
{
    return is_file(path_join(arena, folder, "scripts/Kbuild.include")) &&
           is_file(path_join(arena, folder, "Kconfig")) &&
           is_folder(path_join(arena, folder, "include/linux"));
}

const char *kernel_around(struct arena *arena, const char *folder)
{
    while (!looks_like_kernel(arena, folder)) {
        if (!folder[1])
            return NULL;
        folder = path_folder(arena, folder);
    }
    return folder;
}

bool kernel_load_settings(struct kernel *kernel)
{
    struct discovery *d = kernel->d;
    const struct asset *file = asset_find("rules/trees.yaml");
    const struct yaml_node *top =
        yaml_parse(file->path, file->text, file->end - file->text, d->arena, d->err);
    kernel->settings = yaml_get(top, "kernel");
    YAML_EACH (option, yaml_get(kernel->settings, "config"))
        kernel->settings_hash =
            hash_string(hash_string(kernel->settings_hash, option->key), option->text);

    return top && yaml_strings(yaml_get(kernel->settings, "includer_macros"), d->arena,
                               &d->project->includer_macros, d->err);
}

const char *const KERNEL_SCOPES[] = {"rdma", "drivers", "all", NULL};

static bool has_scope(const struct discovery *d, const char *name)
{
    return d->request->scope && !strcmp(d->request->scope, name);
}

static string_vec rdma_paths(const struct kernel *kernel, bool with_drivers)
{
    string_vec paths = {0};
    YAML_EACH (path, yaml_get(kernel->settings, "scope"))
        VEC_PUSH_IN(kernel->d->arena, &paths, path->text);
    if (with_drivers)
        YAML_EACH (path, yaml_get(kernel->settings, "drivers"))
            VEC_PUSH_IN(kernel->d->arena, &paths, path->text);
    return paths;
}

static bool choose_kernel_scope(const struct kernel *kernel)
{
    struct discovery *d = kernel->d;
    string_vec scope = rdma_paths(kernel, has_scope(d, "drivers"));
    d->default_focus = rdma_paths(kernel, true);
    d->takes_generated = has_scope(d, "all");
    if (!choose_scope(d, has_scope(d, "all") ? NULL : &scope))
        return false;
    return d->scope.count ||
           error_set(d->err, "%s: this kernel has no RDMA code; name a part of it with --only",
                     d->project->root);
}

static bool is_make_fragment(const char *name)
{
    return starts_with(name, "Makefile") || starts_with(name, "Kbuild") || ends_with(name, ".mk");
}

void kernel_add_makefiles(struct discovery *d, string_vec *inputs)
{
    struct walk walk = {.wants = is_make_fragment};
    string_vec fragments = walk_files(&walk, &d->scope, d->arena);
    append_strings(d->arena, inputs, &fragments);

    struct strmap seen = {0};
    VEC_EACH (source, &d->sources) {
        for (const char *folder = path_folder(d->arena, place_in_tree(d, *source));
             path_below(d->project->root, folder) && strmap_add(&seen, folder);
             folder = path_folder(d->arena, folder)) {
            VEC_PUSH_IN(d->arena, inputs, path_join(d->arena, folder, "Makefile"));
            VEC_PUSH_IN(d->arena, inputs, path_join(d->arena, folder, "Kbuild"));
        }
    }
    strmap_free(&seen);
}

static bool has_c_source(const struct discovery *d)
{
    VEC_EACH (source, &d->sources) {
        if (is_c_source(*source))
            return true;
    }
    return false;
}

static bool ask_make(struct kernel *kernel, string_vec *inputs)
{
    struct discovery *d = kernel->d;
    if (!kernel_ask_make(kernel, inputs))
        return false;
    if (d->project->units.count || !has_c_source(d))
        return true;
    if (!kernel->config || d->request->kconfig)
        return error_set(d->err, "%s: %s compiles no file of %s", d->project->root,
                         kernel->config ? kernel->config : "allmodconfig",
                         d->request->only.count ? "the paths given with --only" : "the RDMA code");
    discovery_note(d, "the tree's .config compiles none of the files to index");
    kernel->config = NULL;
    return ask_make(kernel, inputs);
}

static bool discover_with_make(struct kernel *kernel)
{
    struct discovery *d = kernel->d;
    const char *root = d->project->root;
    const char *own_config = path_join(d->arena, root, ".config");
    kernel->config = d->request->kconfig;
    if (!kernel->config && is_file(own_config))
        kernel->config = own_config;
    if (!open_work_folder(d))
        return false;
    d->project->build_folder = path_join(d->arena, d->work_folder, "build");

    struct cache commands = {"commands", kernel_config_key(kernel), .holds_units = true};
    commands.key = hash_source_names(d, commands.key, is_c_source);
    commands.key =
        hash_number(commands.key, is_folder(path_join(d->arena, root, "include/generated")));
    commands.key = hash_number(commands.key, d->takes_generated);
    if (cache_load(d, &commands))
        return true;
    cache_remove(d, &commands);
    if (!ask_make(kernel, &commands.inputs))
        return false;
    kernel_add_makefiles(d, &commands.inputs);
    return cache_save(d, &commands);
}

static const char *host_architecture(const struct kernel *kernel)
{
    struct utsname host = {0};
    uname(&host);
    YAML_EACH (cross, yaml_get(kernel->settings, "cross_compilers")) {
        if (starts_with(cross->text, host.machine))
            return cross->key;
    }
    return "x86";
}

/* The flags that every kernel has. They are enough in a tree after `make prepare`. */
static void guess_units(const struct kernel *kernel)
{
    static const char *const FOLDERS[] = {"", "/generated", "/uapi", "/generated/uapi"};
    struct discovery *d = kernel->d;
    const char *root = d->project->root;
    string_vec flags =
        words_of(d, "-nostdinc", "-D__KERNEL__", "-DMODULE", "-std=gnu11", "-fshort-wchar", "-O2",
                 "-DKBUILD_MODNAME=\"unknown\"", "-DKBUILD_BASENAME=\"unknown\"",
                 arena_printf(d->arena, "-include%s/include/linux/kconfig.h", root),
                 arena_printf(d->arena, "-include%s/include/linux/compiler_types.h", root), NULL);
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        VEC_PUSH_IN(d->arena, &flags,
                    arena_printf(d->arena, "-I%s/arch/%s/include%s", root,
                                 host_architecture(kernel), FOLDERS[i]));
        VEC_PUSH_IN(d->arena, &flags, arena_printf(d->arena, "-I%s/include%s", root, FOLDERS[i]));
    }
    VEC_EACH (source, &d->sources) {
        struct unit_command unit = {*source, root};
        append_strings(d->arena, &unit.flags, &flags);
        if (is_c_source(*source))
            VEC_PUSH_IN(d->arena, &d->project->units, unit);
    }
}

static bool discover_without_make(const struct kernel *kernel)
{
    struct discovery *d = kernel->d;
    if (d->request->kconfig)
        return error_set(d->err, "--kconfig needs the kernel's build scripts, which "
                                 "--no-build-scripts forbids");
    kernel_read_saved_commands(d);
    if (d->project->units.count)
        return true;
    const char *json_path = path_join(d->arena, d->project->root, "compile_commands.json");
    if (is_file(json_path))
        return discover_compile_commands(d, json_path);
    discovery_note(d, "this kernel was not built, so its flags are guessed; without generated "
                      "headers its files will have errors");
    guess_units(kernel);
    return true;
}

bool discover_kernel(struct discovery *d, const char *json_path)
{
    struct kernel kernel = {d};
    if (!kernel_load_settings(&kernel) || !choose_kernel_scope(&kernel))
        return false;
    if (json_path)
        return discover_compile_commands(d, json_path);
    return d->request->no_build_scripts ? discover_without_make(&kernel)
                                        : discover_with_make(&kernel);
}
