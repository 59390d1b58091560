/* Asks Kbuild: a configuration and `make prepare` for the generated headers, then a dry run. */
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/parallel.h"
#include "base/source.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/kernel.h"
#include "indexer/discover/script.h"
#include "indexer/discover/walk.h"

struct kbuild {
    const struct kernel *kernel;
    struct discovery *d;
    struct stage stage;
    struct strbuf config; /* the user's */
    string_vec variables; /* for each run of make */
};

uint64_t kernel_config_key(const struct kernel *kernel)
{
    static const char *const VARIABLES[] = {"ARCH",    "CROSS_COMPILE", "LLVM",
                                            "KCFLAGS", "KCPPFLAGS",     NULL};
    uint64_t key = hash_environment(kernel->settings_hash, VARIABLES);
    struct strbuf text = {0};
    struct error reported_later;
    if (kernel->config && source_read(kernel->config, &text, NULL, &reported_later))
        key = hash_string(key, strbuf_text(&text));
    strbuf_free(&text);
    return hash_number(key, kernel->config != NULL);
}

static struct script make_script(struct kbuild *k, const char *purpose, const string_vec *words,
                                 bool may_fail)
{
    struct discovery *d = k->d;
    struct script make = {purpose, k->stage.folder, .may_fail = may_fail};
    make.words = words_of(d, "make", NULL);
    if (k->stage.build_folder)
        VEC_PUSH_IN(d->arena, &make.words,
                    arena_printf(d->arena, "O=%s", path_base(k->stage.build_folder)));
    append_strings(d->arena, &make.words, &k->variables);
    append_strings(d->arena, &make.words, words);
    return make;
}

static const char *run_make(struct kbuild *k, const char *purpose, const string_vec *words,
                            bool may_fail)
{
    struct script make = make_script(k, purpose, words, may_fail);
    return run_script(k->d, &make);
}

/* From the heading "# Linux/arm64 6.12.0 Kernel Configuration". */
static bool choose_compiler(struct kbuild *k)
{
    static const char HEADING[] = "# Linux/";
    struct discovery *d = k->d;
    const char *heading = strstr(strbuf_text(&k->config), HEADING);
    if (!heading || getenv("ARCH"))
        return true;
    const char *arch = heading + strlen(HEADING);
    arch = arena_strndup(d->arena, arch, strspn(arch, "abcdefghijklmnopqrstuvwxyz0123456789_"));
    if (!strcmp(arch, "i386") || !strcmp(arch, "x86_64"))
        arch = "x86";
    if (*arch)
        VEC_PUSH_IN(d->arena, &k->variables, arena_printf(d->arena, "ARCH=%s", arch));

    struct utsname host = {0};
    uname(&host);
    const struct yaml_node *cross =
        yaml_get(yaml_get(k->kernel->settings, "cross_compilers"), arch);
    if (!cross || starts_with(cross->text, host.machine) || starts_with(host.machine, "ppc") ||
        getenv("CROSS_COMPILE") || getenv("LLVM"))
        return true;
    VEC_PUSH_IN(d->arena, &k->variables, arena_printf(d->arena, "CROSS_COMPILE=%s-", cross->text));
    return require_program(d, arena_printf(d->arena, "%s-gcc", cross->text),
                           arena_printf(d->arena, "gcc-%s", cross->text));
}

static bool read_config(struct kbuild *k)
{
    const char *path = k->kernel->config;
    if (!path)
        return true;
    if (!source_read(path, &k->config, NULL, k->d->err))
        return false;
    if (!strstr(strbuf_text(&k->config), "CONFIG_"))
        return error_set(k->d->err, "%s: not a kernel configuration: it sets no CONFIG_ option",
                         path);
    return choose_compiler(k);
}

static bool configure(struct kbuild *k)
{
    struct discovery *d = k->d;
    const char *name = ".config";
    string_vec words = words_of(d, "-s", arena_printf(d->arena, "-j%u", core_count()), NULL);
    if (k->kernel->config) {
        VEC_PUSH_IN(d->arena, &words, "olddefconfig");
    } else {
        YAML_EACH (option, yaml_get(k->kernel->settings, "config"))
            strbuf_printf(&k->config, "CONFIG_%s=%s\n", option->key, option->text);
        name = "changes.config";
        VEC_PUSH_IN(d->arena, &words, "KCONFIG_ALLCONFIG=changes.config");
        VEC_PUSH_IN(d->arena, &words, "allmodconfig");
    }
    return file_write(path_join(d->arena, k->stage.build_folder, name), strbuf_text(&k->config),
                      k->config.length, d->err) &&
           run_make(k, "configure the kernel", &words, false);
}

/* Kbuild has no goal for the headers alone. So each make that it starts first reads a file of ours,
 * which turns it into a dry run in the folders that we do not need. */
static bool generate(struct kbuild *k, string_vec *words, bool may_fail)
{
    static const char SKIPS[] = "skips.mk";
    struct discovery *d = k->d;
    struct strbuf text = {0};
    YAML_EACH (folder, yaml_get(k->kernel->settings, "unprepared_folders"))
        strbuf_printf(&text, "ifeq ($(obj),%s)\nMAKEFLAGS += -n\nendif\n", folder->text);
    const char *skips = strbuf_finish(&text, d->arena);

    VEC_PUSH_IN(d->arena, words, "-s");
    VEC_PUSH_IN(d->arena, words, arena_printf(d->arena, "-j%u", core_count()));
    VEC_PUSH_IN(d->arena, words, arena_printf(d->arena, "MAKEFILES=%s", SKIPS));
    YAML_EACH (option, yaml_get(k->kernel->settings, "unprepared"))
        VEC_PUSH_IN(d->arena, words, arena_printf(d->arena, "CONFIG_%s=", option->text));
    return file_write(path_join(d->arena, k->stage.build_folder, SKIPS), skips, strlen(skips),
                      d->err) &&
           run_make(k, "generate the kernel's headers", words, may_fail);
}

static bool prepare(struct kbuild *k)
{
    string_vec words = words_of(k->d, "prepare", NULL);
    return generate(k, &words, false);
}

/* What `make prepare` makes is there, and a part of a folder takes all that the folder has only if
 * the user named it. */
static bool is_late_source(const struct discovery *d, const char *target)
{
    return is_c_file(target) && *target != '/' && !strstr(target, "include/generated/") &&
           !starts_with(target, "scripts/") && !starts_with(target, "../") &&
           (d->request->only.count || in_scope(d, path_join(d->arena, d->project->root, target)));
}

/* Makes the sources and headers that a traced dry run would have generated on its way: parsers for
 * ASN.1, tables of checksums and the like. One that fails costs only the files that need it. */
static bool generate_late_sources(struct kbuild *k, const char *trace)
{
    static const char MARK[] = " target '";
    struct discovery *d = k->d;
    string_vec words = {0};
    for (const char *at = trace; (at = strstr(at, MARK));) {
        at += strlen(MARK);
        const char *target = arena_strndup(d->arena, at, strcspn(at, "' \n"));
        if (is_late_source(d, target))
            VEC_PUSH_IN(d->arena, &words, target);
    }
    if (!words.count)
        return true;
    VEC_PUSH_IN(d->arena, &words, "-k");
    VEC_PUSH_IN(d->arena, &words, "single-targets=%.c %.h");
    return generate(k, &words, true);
}

static bool is_command_record(const char *name)
{
    return ends_with(name, ".cmd");
}

static bool is_build_script(const char *name)
{
    return starts_with(name, "Makefile") || starts_with(name, "Kbuild");
}

/* Kbuild records in .cmd files what each generated file was made from: the Kconfig files by their
 * path in the tree, all else by its path from the build folder. */
static void add_recorded_inputs(struct kbuild *k, const char *record, struct strmap *seen,
                                string_vec *inputs)
{
    struct discovery *d = k->d;
    struct strbuf text = {0};
    struct error unreadable;
    char *rest = source_read(record, &text, NULL, &unreadable) ? text.data : NULL;
    for (const char *word; (word = strsep(&rest, " \t\n"));) {
        bool is_in_tree = starts_with(word, "../");
        if (!(is_in_tree || starts_with(path_base(word), "Kconfig")) || !strmap_add(seen, word))
            continue;
        const char *path = absolute_path(d->arena, d->project->root, word + (is_in_tree ? 3 : 0));
        if (is_file(path))
            VEC_PUSH_IN(d->arena, inputs, path);
    }
    strbuf_free(&text);
}

static string_vec configuration_inputs(struct kbuild *k)
{
    struct discovery *d = k->d;
    const char *root = d->project->root;
    string_vec inputs = words_of(
        d, path_join(d->arena, root, "Makefile"), path_join(d->arena, root, "Kbuild"),
        path_join(d->arena, d->project->build_folder, "include/generated/autoconf.h"), NULL);
    struct walk walk = {.wants = is_command_record, .lists_hidden_files = true};
    string_vec starts = words_of(d, d->project->build_folder, NULL);
    string_vec records = walk_files(&walk, &starts, d->arena);
    struct strmap seen = {0};
    VEC_EACH (record, &records)
        add_recorded_inputs(k, *record, &seen, &inputs);
    strmap_free(&seen);

    /* The generic rules, and those of the architecture that was prepared. */
    walk = (struct walk){.wants = is_build_script};
    starts = words_of(d, path_join(d->arena, root, "scripts"), path_join(d->arena, root, "include"),
                      NULL);
    VEC_EACH (record, &records) {
        const char *arch =
            path_below(path_join(d->arena, d->project->build_folder, "arch"), *record);
        if (arch) {
            VEC_PUSH_IN(
                d->arena, &starts,
                arena_printf(d->arena, "%s/arch/%.*s", root, (int)strcspn(arch, "/"), arch));
            break;
        }
    }
    string_vec scripts = walk_files(&walk, &starts, d->arena);
    append_strings(d->arena, &inputs, &scripts);
    return inputs;
}

static bool has_makefile(struct discovery *d, const char *folder)
{
    return is_file(path_join(d->arena, folder, "Makefile")) ||
           is_file(path_join(d->arena, folder, "Kbuild"));
}

/* The nearest folder at or above `path` that Kbuild could be asked for. */
static const char *goal_of(struct discovery *d, const char *path)
{
    while (path_below(d->project->root, path) && !has_makefile(d, path) && path[1])
        path = path_folder(d->arena, path);
    return path;
}

static string_vec dry_run_words(struct discovery *d)
{
    return words_of(d, "-n", "-k", "CONFIG_OBJTOOL=", "CONFIG_STACK_VALIDATION=",
                    "CONFIG_DEBUG_INFO_BTF=", "CONFIG_HEADERS_INSTALL=", NULL);
}

/* From Linux 6.13 on, the compiler runs in the module's folder. */
static bool list_module_units(struct kbuild *k)
{
    static const char MODULE_LIST[] = "modules.order";
    struct discovery *d = k->d;
    const char *folder = k->kernel->module_folder;
    const struct stage *stage = k->stage.build_folder ? &k->stage : NULL;
    string_vec words = dry_run_words(d);
    VEC_PUSH_IN(d->arena, &words, arena_printf(d->arena, "M=%s", folder));
    append_strings(d->arena, &words, &k->kernel->module_variables);
    const char *commands = run_make(k, "list the module's compile commands", &words, true);
    if (!commands)
        return false;
    kernel_read_commands(d, stage, NULL, commands);
    if (!d->project->units.count)
        kernel_read_commands(d, stage, folder, commands);
    /* A dry run always fails at modpost, for want of a file. An earlier failure is worth quoting.
     */
    const char *failure = strstr(commands, "***");
    return d->project->units.count || !failure ||
           memmem(failure, strcspn(failure, "\n"), MODULE_LIST, strlen(MODULE_LIST)) ||
           run_make(k, "list the module's compile commands", &words, false);
}

static bool dry_run(struct kbuild *k, const string_vec *folders)
{
    struct discovery *d = k->d;
    string_vec words = dry_run_words(d);
    VEC_EACH (folder, folders) {
        const char *below = path_below(d->project->root, *folder);
        if (below)
            VEC_PUSH_IN(d->arena, &words,
                        arena_printf(d->arena, "./%s%s", below, *below ? "/" : ""));
    }
    VEC_PUSH_IN(d->arena, &words, "--trace");

    /* For a whole kernel it is hundreds of megabytes. */
    struct arena output = {0};
    struct script make = make_script(k, "list the kernel's compile commands", &words, true);
    make.output = &output;
    const char *commands = run_script(d, &make);
    bool ok = commands && generate_late_sources(k, commands);
    if (ok)
        kernel_read_commands(d, &k->stage, NULL, commands);
    arena_free(&output);
    return ok;
}

static bool has_unit_below(const struct discovery *d, const char *path)
{
    VEC_EACH (unit, &d->project->units) {
        if (path_below(path, place_in_tree(d, unit->path)))
            return true;
    }
    return false;
}

static bool has_source_below(const struct discovery *d, const char *path)
{
    VEC_EACH (source, &d->sources) {
        if (is_c_source(*source) && path_below(path, place_in_tree(d, *source)))
            return true;
    }
    return false;
}

/* Some folders have a Makefile that only their parent includes. So for a part that the user named
 * and that gave nothing, the folders above are asked, short of a top-level one. */
static bool list_units(struct kbuild *k)
{
    struct discovery *d = k->d;
    string_vec goals = {0};
    VEC_EACH (part, &d->scope) {
        if (has_source_below(d, *part))
            VEC_PUSH_IN(d->arena, &goals, goal_of(d, *part));
    }
    if (goals.count && !dry_run(k, &goals))
        return false;
    for (size_t i = 0; i < d->request->only.count; i++) {
        const char *part = d->scope.items[i];
        const char *goal = goal_of(d, part);
        while (has_source_below(d, part) && !has_unit_below(d, part)) {
            goal = goal_of(d, path_folder(d->arena, goal));
            const char *below = path_below(d->project->root, goal);
            if (!below || !strchr(below, '/'))
                break;
            if (!dry_run(k, &(string_vec){&goal, 1}))
                return false;
        }
    }
    return true;
}

static bool require_tools(struct kbuild *k, bool is_prepared)
{
    if (is_prepared)
        return require_program(k->d, "make", "make");
    YAML_EACH (tool, yaml_get(k->kernel->settings, "tools")) {
        bool is_replaced = !strcmp(tool->key, "gcc") && getenv("LLVM");
        if (!is_replaced && !require_program(k->d, tool->key, tool->text))
            return false;
    }
    return true;
}

static bool run_on_stage(struct kbuild *k, bool is_prepared)
{
    struct discovery *d = k->d;
    if (!is_prepared)
        discovery_note(d, "configuring the kernel with %s; this runs its build scripts",
                       k->kernel->config ? k->kernel->config : "allmodconfig");
    /* Kbuild's own programs take longer to optimise than to run. */
    if (!getenv("HOSTCFLAGS"))
        VEC_PUSH_IN(d->arena, &k->variables, "HOSTCFLAGS=-O0");
    if (!stage_open(d, is_prepared, &k->stage))
        return false;
    bool ok = (is_prepared || (configure(k) && prepare(k))) &&
              (k->kernel->module_folder ? list_module_units(k) : list_units(k));
    return stage_close(d, &k->stage, ok) && ok;
}

bool kernel_ask_prepared(const struct kernel *kernel)
{
    struct kbuild k = {kernel, kernel->d, {kernel->d->project->root}};
    bool ok = read_config(&k) && require_tools(&k, true) && list_module_units(&k);
    strbuf_free(&k.config);
    return ok;
}

bool kernel_ask_make(const struct kernel *kernel, string_vec *inputs)
{
    struct discovery *d = kernel->d;
    struct kbuild k = {kernel, d};
    struct cache prepared = {"prepared", kernel_config_key(kernel)};
    bool is_prepared = cache_load(d, &prepared);
    bool ok = read_config(&k) && require_tools(&k, is_prepared);
    if (ok && !is_prepared)
        cache_remove(d, &prepared);
    ok = ok && run_on_stage(&k, is_prepared);
    strbuf_free(&k.config);
    if (!ok)
        return false;
    prepared.inputs = configuration_inputs(&k);
    append_strings(d->arena, inputs, &prepared.inputs);
    return is_prepared || cache_save(d, &prepared);
}
