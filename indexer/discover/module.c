/* A kernel module outside its kernel's tree. Kbuild is asked about a mirror of its folder, made of
 * links without what a build left: so nothing is written there, and no object counts as built. */
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/source.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/kernel.h"
#include "indexer/discover/script.h"
#include "indexer/discover/walk.h"

enum {
    MIRROR_DEPTH_LIMIT = 32
};

static const char *const MAKEFILES[] = {"Kbuild", "Makefile"};
static const char NAME_CHARACTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

struct module {
    struct discovery *d;
    struct kernel kernel; /* with a discovery and a project of its own */
    bool is_prepared;
    const char *mirror_top, *mirror;
};

/* Adds "CONFIG_X=m" for each `obj-$(CONFIG_X)`. True if any line names objects. */
static bool read_objects(struct arena *arena, const char *makefile, string_vec *switches)
{
    struct strbuf text = {0};
    struct error absent;
    char *rest = source_read(makefile, &text, NULL, &absent) ? text.data : NULL;
    bool has_objects = false;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t");
        has_objects |= starts_with(line, "obj-m") || starts_with(line, "obj-$(CONFIG_");
        if (!starts_with(line, "obj-$(CONFIG_"))
            continue;
        line += strlen("obj-$(");
        VEC_PUSH_IN(arena, switches,
                    arena_printf(arena, "%.*s=m", (int)strspn(line, NAME_CHARACTERS), line));
    }
    strbuf_free(&text);
    return has_objects;
}

bool looks_like_module(struct arena *arena, const char *folder)
{
    return is_file(path_join(arena, folder, "Kbuild")) ||
           read_objects(arena, path_join(arena, folder, "Makefile"), &(string_vec){0});
}

static const char *running_kernel(struct arena *arena)
{
    struct utsname host = {0};
    uname(&host);
    return arena_printf(arena, "/lib/modules/%s/build", host.release);
}

const char *kernel_of_module(const struct discovery *d)
{
    const char *folder = d->request->kernel_dir;
    if (!folder)
        folder = kernel_around(d->arena, d->project->root);
    return path_real(d->arena, folder ? folder : running_kernel(d->arena));
}

static bool is_built(const char *name)
{
    return name[0] == '.' || ends_with(name, ".o") || ends_with(name, ".ko") ||
           ends_with(name, ".a") || ends_with(name, ".mod") || ends_with(name, ".mod.c") ||
           !strcmp(name, "modules.order") || !strcmp(name, "Module.symvers");
}

static bool mirror_folder(struct discovery *d, const char *from, const char *to, unsigned depth)
{
    DIR *folder = opendir(from);
    if (!folder)
        return depth > 0 || error_errno(d->err, "%s", from);
    bool ok = make_folders(to, d->err);
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        const char *target = path_join(d->arena, from, entry->d_name);
        const char *link = path_join(d->arena, to, entry->d_name);
        const char *real = is_built(entry->d_name) ? NULL : path_real(d->arena, target);
        if (!real || path_below(real, from) || !strcmp(real, d->work_folder))
            continue;
        if (is_folder(target) && depth < MIRROR_DEPTH_LIMIT && !looks_like_kernel(d->arena, target))
            ok = mirror_folder(d, target, link, depth + 1);
        else if (symlink(target, link) != 0)
            ok = error_errno(d->err, "cannot make the link %s", link);
    }
    closedir(folder);
    return ok;
}

/* The mirror lies as deep below its top as the module below `/`, so that `$(src)/..` has a match.
 */
static bool open_mirror(struct module *module)
{
    struct discovery *d = module->d;
    module->mirror = module->mirror_top = stage_make_folder(d, "mirror");
    if (!module->mirror)
        return false;
    for (const char *c = d->project->root; *c; c++)
        if (*c == '/')
            module->mirror = path_join(d->arena, module->mirror, "m");
    return mirror_folder(d, d->project->root, module->mirror, 0);
}

/* A path, or a flag that holds one. */
static const char *unmirrored(const struct module *module, const char *text)
{
    struct arena *arena = module->d->arena;
    const char *path = strstr(text, module->mirror_top);
    const char *mirror = module->mirror, *real = module->d->project->root;
    if (!path)
        return text;
    if (starts_with(text, "-D")) /* such as KBUILD_MODFILE, and in quotes */
        return starts_with(path, mirror) ? arena_printf(arena, "%.*s%s%s", (int)(path - text), text,
                                                        real, path + strlen(mirror))
                                         : text;
    for (; path_below(module->mirror_top, mirror);
         mirror = path_folder(arena, mirror), real = path_folder(arena, real))
        if (path_below(mirror, path))
            return arena_printf(arena, "%.*s%s", (int)(path - text), text,
                                absolute_path(arena, real, path_below(mirror, path)));
    return text;
}

static void take_units(struct module *module)
{
    struct discovery *d = module->d;
    VEC_EACH (asked, &module->kernel.d->project->units) {
        struct unit_command unit = {source_location(d->arena, unmirrored(module, asked->path)),
                                    asked->directory};
        VEC_EACH (flag, &asked->flags)
            VEC_PUSH_IN(d->arena, &unit.flags, unmirrored(module, *flag));
        VEC_PUSH_IN(d->arena, &unit.flags,
                    arena_printf(d->arena, "-fmacro-prefix-map=%s/=", d->project->root));
        if (unit.path)
            VEC_PUSH_IN(d->arena, &d->project->units, unit);
    }
}

static bool ask_kernel(struct module *module, string_vec *inputs)
{
    return module->is_prepared ? kernel_ask_prepared(&module->kernel)
                               : kernel_ask_make(&module->kernel, inputs);
}

/* A vendor's script sets the module's own options, which the kernel's configuration may lack. */
static bool list_units(struct module *module, string_vec *inputs)
{
    struct discovery *d = module->d, *asking = module->kernel.d;
    string_vec *switches = &module->kernel.module_variables;
    module->kernel.module_folder = module->mirror;
    asking->scope = (string_vec){&module->mirror_top, 1};
    if (!ask_kernel(module, inputs))
        return false;
    if (!asking->project->units.count) {
        for (size_t i = 0; i < COUNT_OF(MAKEFILES); i++)
            read_objects(d->arena, path_join(d->arena, d->project->root, MAKEFILES[i]), switches);
        VEC_EACH (variable, switches)
            discovery_note(d, "the kernel's configuration compiles nothing here; taking %s",
                           *variable);
        if (switches->count && !ask_kernel(module, inputs))
            return false;
    }
    take_units(module);
    return d->project->units.count ||
           error_set(d->err, "%s: Kbuild compiles no C file of this module for the kernel in %s",
                     d->project->root, asking->project->root);
}

static bool ask_make(struct module *module, struct cache *commands)
{
    struct discovery *d = module->d;
    struct error left_behind;
    cache_remove(d, commands);
    bool ok = open_mirror(module) && list_units(module, &commands->inputs);
    if (module->mirror_top)
        remove_tree(module->mirror_top, &left_behind);
    kernel_add_makefiles(d, &commands->inputs);
    return ok && cache_save(d, commands);
}

/* A source tree is configured as it would be for its own index. */
static bool examine_kernel(struct module *module, string_vec *inputs)
{
    struct discovery *d = module->d;
    struct project *kernel = module->kernel.d->project;
    const char *config = path_join(d->arena, kernel->root, ".config");
    const char *makefile = path_join(d->arena, kernel->root, "Makefile");
    const char *generated = path_join(d->arena, kernel->root, "include/generated/autoconf.h");
    bool is_source = looks_like_kernel(d->arena, kernel->root);
    module->is_prepared = !is_source && is_file(makefile) && is_file(generated);
    module->kernel.config = d->request->kconfig ? d->request->kconfig
                            : is_file(config)   ? config
                                                : NULL;
    if (!is_source && !module->is_prepared)
        return error_set(d->err,
                         "%s: not a kernel's source, build or headers folder: it has "
                         "neither Kconfig nor include/generated/autoconf.h",
                         kernel->root);
    if (!is_source && d->request->kconfig)
        return error_set(d->err, "--kconfig needs a kernel's source, and %s is configured already",
                         kernel->root);
    if (is_source)
        kernel->build_folder = d->project->build_folder =
            path_join(d->arena, d->work_folder, "build");
    *inputs = words_of(d, makefile, generated, NULL);
    return true;
}

static bool lacks_kernel(const struct discovery *d)
{
    if (d->request->kernel_dir)
        return error_errno(d->err, "--kernel-dir %s", d->request->kernel_dir);
    return error_set(d->err,
                     "%s is a kernel module, and %s does not exist; install the running kernel's "
                     "headers, or name a kernel with --kernel-dir",
                     d->project->root, running_kernel(d->arena));
}

bool discover_module(struct discovery *d)
{
    struct project kernel = {.root = kernel_of_module(d)};
    if (!kernel.root)
        return lacks_kernel(d);
    if (d->request->no_build_scripts)
        return error_set(d->err, "--kernel-dir needs the build scripts of the kernel and the "
                                 "module, which --no-build-scripts forbids");
    if (!open_work_folder(d) || !choose_scope(d, NULL))
        return false;
    struct discovery asking = {d->request, d->work_folder, d->arena, &kernel, d->err};
    struct module module = {d, {&asking}};
    struct cache commands = {"commands", .holds_units = true};
    if (!kernel_load_settings(&module.kernel) || !examine_kernel(&module, &commands.inputs))
        return false;
    d->project->includer_macros = kernel.includer_macros;
    commands.key = hash_string(kernel_config_key(&module.kernel), kernel.root);
    commands.key = hash_source_names(d, commands.key, is_c_source);
    return cache_load(d, &commands) || ask_make(&module, &commands);
}
