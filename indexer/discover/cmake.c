/* A CMake project: configured in the work folder, with nothing built but generated sources.
 * Flags come from its compile_commands.json, and targets from CMake's file API. */
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/languages.h"
#include "base/map.h"
#include "base/parallel.h"
#include "base/process.h"
#include "base/source.h"
#include "base/words.h"
#include "indexer/discover/cache.h"
#include "indexer/discover/compile_commands.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/json_file.h"
#include "indexer/discover/script.h"
#include "indexer/discover/walk.h"

struct cmake_target {
    struct link_target link;
    json_t *description;
    bool is_utility; /* add_custom_target() */
    bool is_needed;  /* a target with C sources depends on it */
};

struct cmake {
    struct discovery *d;
    const char *build;
    VEC(struct cmake_target *) targets;
    struct strmap by_id, by_name, by_file_name;
    string_vec inputs;
};

/* A folder inside a project has a CMakeLists.txt too, but cannot be configured alone. */
bool is_cmake_project(struct arena *arena, const char *folder)
{
    struct strbuf text = {0};
    struct error absent;
    bool found = false;
    char *rest = source_read(path_join(arena, folder, "CMakeLists.txt"), &text, NULL, &absent)
                     ? text.data
                     : NULL;
    for (const char *line; !found && (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t");
        size_t length = strcspn(line, " \t(");
        found = length == strlen("project") && !strncasecmp(line, "project", length);
    }
    strbuf_free(&text);
    return found;
}

/* A version manager's `python3` is a script that takes ten times as long to start as the
 * interpreter behind it, and rdma-core starts Python for each link that it will install. */
static void name_real_python(struct discovery *d, string_vec *words)
{
    static const char *const VARIABLES[] = {"PYTHON", "Python", "Python3"};
    struct script ask = {"find Python", d->project->root, .may_fail = true};
    ask.words = words_of(d, "python3", "-Ic", "import sys; print(end=sys.executable)", NULL);
    const char *path = program_exists("python3") ? run_script(d, &ask) : NULL;
    if (!path || !is_file(path))
        return;
    VEC_PUSH_IN(d->arena, words, "--no-warn-unused-cli");
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        VEC_PUSH_IN(d->arena, words,
                    arena_printf(d->arena, "-D%s_EXECUTABLE=%s", VARIABLES[i], path));
}

static bool configure(struct cmake *c)
{
    struct discovery *d = c->d;
    const char *queries = path_join(d->arena, c->build, ".cmake/api/v1/query");
    if (!require_program(d, "cmake", "cmake") || !require_program(d, "make", "make"))
        return false;
    discovery_note(d, "configuring with CMake; this runs the project's build scripts");
    struct script cmake = {"configure the project", c->build};
    cmake.words = words_of(d, "cmake", "-S", d->project->root, "-B", c->build, "-G",
                           "Unix Makefiles", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", NULL);
    name_real_python(d, &cmake.words);
    return remove_tree(c->build, d->err) && make_folders(queries, d->err) &&
           file_write(path_join(d->arena, queries, "codemodel-v2"), "", 0, d->err) &&
           file_write(path_join(d->arena, queries, "cmakeFiles-v1"), "", 0, d->err) &&
           run_script(d, &cmake);
}

static bool is_json(const char *name)
{
    return ends_with(name, ".json");
}

static void add_target(struct cmake *c, json_t *description)
{
    const char *name = json_text(description, "name");
    const char *id = json_text(description, "id");
    const char *type = json_text(description, "type");
    const char *file_name = json_text(description, "nameOnDisk");
    if (!name || !id || !type)
        return;
    struct cmake_target *target = ARENA_NEW(c->d->arena, struct cmake_target);
    target->link.name = arena_strdup(c->d->arena, name);
    target->description = json_incref(description);
    target->is_utility = !strcmp(type, "UTILITY");
    VEC_PUSH(&c->targets, target);
    strmap_put(&c->by_id, id, target);
    strmap_put(&c->by_name, name, target);
    if (file_name)
        strmap_put(&c->by_file_name, file_name, target);
}

static void add_configure_inputs(struct cmake *c, const json_t *reply)
{
    size_t index = 0;
    const json_t *input = NULL;
    json_array_foreach (json_object_get(reply, "inputs"), index, input) {
        const char *path = json_text(input, "path");
        if (path && !json_is_true(json_object_get(input, "isGenerated")) &&
            !json_is_true(json_object_get(input, "isCMake")))
            VEC_PUSH_IN(c->d->arena, &c->inputs,
                        absolute_path(c->d->arena, c->d->project->root, path));
    }
}

static bool read_replies(struct cmake *c)
{
    struct discovery *d = c->d;
    struct walk walk = {.wants = is_json};
    string_vec starts = words_of(d, path_join(d->arena, c->build, ".cmake/api/v1/reply"), NULL);
    string_vec replies = walk_files(&walk, &starts, d->arena);
    VEC_EACH (path, &replies) {
        json_t *reply = json_file_load(*path, d->err);
        if (!reply)
            return false;
        if (starts_with(path_base(*path), "target-"))
            add_target(c, reply);
        else if (starts_with(path_base(*path), "cmakeFiles-"))
            add_configure_inputs(c, reply);
        json_decref(reply);
    }
    return replies.count ||
           error_set(d->err, "%s: CMake 3.14 or later is needed", d->project->root);
}

static void add_library(struct cmake *c, struct cmake_target *target,
                        const struct cmake_target *library)
{
    if (!library || library == target || library->is_utility ||
        !strcmp(json_text(library->description, "type"), "EXECUTABLE"))
        return;
    VEC_EACH (known, &target->link.libraries) {
        if (*known == &library->link)
            return;
    }
    VEC_PUSH_IN(c->d->arena, &target->link.libraries, &library->link);
}

/* The link line has the order. Static and object libraries have none, only dependencies. */
static void link_libraries(struct cmake *c, struct cmake_target *target)
{
    size_t index = 0;
    const json_t *item = NULL;
    const json_t *link = json_object_get(target->description, "link");
    json_array_foreach (json_object_get(link, "commandFragments"), index, item) {
        const char *fragment = json_text(item, "fragment");
        const char *name = fragment ? path_base(fragment) : "";
        /* libibverbs.so.1.14 is on disk as libibverbs.so */
        const char *version = strstr(name, ".so.");
        name = arena_strndup(c->d->arena, name,
                             version ? (size_t)(version - name) + 3 : strcspn(name, "\""));
        add_library(c, target, strmap_get(&c->by_file_name, name));
    }
    json_array_foreach (json_object_get(target->description, "dependencies"), index, item) {
        const char *id = json_text(item, "id");
        struct cmake_target *dependency = id ? strmap_get(&c->by_id, id) : NULL;
        add_library(c, target, dependency);
        if (dependency && !target->is_utility)
            dependency->is_needed = true;
    }
}

/* Not a target made only of generated C, such as a Cython module: nobody reads that. */
static bool needs_generated_sources(const struct cmake_target *target)
{
    bool has_generated = false;
    bool has_written_source = false;
    size_t index = 0;
    const json_t *source = NULL;
    json_array_foreach (json_object_get(target->description, "sources"), index, source) {
        const char *path = json_text(source, "path");
        bool is_generated = json_is_true(json_object_get(source, "isGenerated"));
        if (!path || !is_code_file(path))
            continue;
        if (is_generated && !is_source_file(path))
            return true;
        has_generated |= is_generated;
        has_written_source |= !is_generated && is_source_file(path);
    }
    return has_generated && has_written_source;
}

/* The prerequisites in a target's Makefile that lie in the tree and are not compiled. */
static void add_generator_inputs(struct cmake *c, const char *makefile)
{
    struct discovery *d = c->d;
    struct strbuf text = {0};
    struct error absent;
    char *rest = file_read(makefile, SOURCE_SIZE_LIMIT, &text, &absent) ? text.data : NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *colon = line[0] == '\t' || line[0] == '#' ? NULL : strstr(line, ": ");
        if (!colon || (colon - line > 2 && starts_with(colon - 2, ".o:")) ||
            (colon - line > 2 && starts_with(colon - 2, ".i:")))
            continue;
        string_vec paths = {0};
        split_words(colon + 2, d->arena, &paths);
        VEC_EACH (name, &paths) {
            const char *path = absolute_path(d->arena, c->build, *name);
            if (!path_below(c->build, path) && is_file(path))
                VEC_PUSH_IN(d->arena, &c->inputs, path);
        }
    }
    strbuf_free(&text);
}

/* A generator that fails costs only the files that needed it, which then report the header. */
static bool generate_sources(struct cmake *c, const struct cmake_target *target)
{
    struct discovery *d = c->d;
    const char *folder = json_text(json_object_get(target->description, "paths"), "build");
    if (!folder || !(target->is_utility ? target->is_needed : needs_generated_sources(target)))
        return true;
    const char *rules = arena_printf(d->arena, "%s/CMakeFiles/%s.dir", folder, target->link.name);
    const char *makefile = path_join(d->arena, rules, "build.make");
    add_generator_inputs(c, path_join(d->arena, c->build, makefile));

    struct script make = {"generate the project's headers", c->build, .may_fail = true};
    make.words = words_of(d, "make", "-k", arena_printf(d->arena, "-j%u", core_count()), NULL);
    string_vec goal = target->is_utility
                          ? words_of(d, target->link.name, NULL)
                          : words_of(d, "-f", makefile, path_join(d->arena, rules, "depend"), NULL);
    append_strings(d->arena, &make.words, &goal);
    return run_script(d, &make) != NULL;
}

/* An object file lies in CMakeFiles/TARGET.dir/. */
static const struct link_target *target_of(struct cmake *c, const char *output)
{
    const char *name = output ? strstr(output, "CMakeFiles/") : NULL;
    const char *end = name ? strstr(name, ".dir/") : NULL;
    if (!end)
        return NULL;
    name += strlen("CMakeFiles/");
    const struct cmake_target *target =
        strmap_get(&c->by_name, arena_strndup(c->d->arena, name, end - name));
    return target ? &target->link : NULL;
}

static bool list_units(struct cmake *c)
{
    struct discovery *d = c->d;
    VEC_EACH (target, &c->targets)
        link_libraries(c, *target);
    VEC_EACH (target, &c->targets) {
        if (!generate_sources(c, *target))
            return false;
    }
    const char *json_path = path_join(d->arena, c->build, "compile_commands.json");
    struct compile_commands read = {0};
    if (is_file(json_path) && !read_compile_commands(d, json_path, &read))
        return false;
    if (!read.outputs.count)
        return error_set(d->err, "%s: this CMake project compiles no C file%s", d->project->root,
                         d->request->completes ? ""
                                               : "; --no-build-scripts reads it as a plain folder");
    for (size_t i = 0; i < read.outputs.count; i++)
        d->project->units.items[i].target = target_of(c, read.outputs.items[i]);
    VEC_PUSH_IN(d->arena, &c->inputs, json_path);
    return true;
}

bool discover_cmake(struct discovery *d)
{
    static const char *const VARIABLES[] = {"CC",
                                            "CFLAGS",
                                            "CMAKE_TOOLCHAIN_FILE",
                                            "CMAKE_PREFIX_PATH",
                                            "PKG_CONFIG_PATH",
                                            "CPATH",
                                            "C_INCLUDE_PATH",
                                            NULL};
    if (!open_work_folder(d) || !choose_scope(d, NULL))
        return false;
    struct cmake c = {d, .build = path_join(d->arena, d->work_folder, "build")};
    d->project->build_folder = c.build;

    /* The build folder holds links into the tree, so neither can move. */
    uint64_t key = hash_string(hash_string(0, d->project->root), c.build);
    key = hash_source_names(d, hash_environment(key, VARIABLES), is_code_file);
    struct cache commands = {"commands", key, .holds_units = true};
    if (cache_load(d, &commands))
        return true;
    cache_remove(d, &commands);
    bool ok = configure(&c) && read_replies(&c) && list_units(&c);
    commands.inputs = c.inputs;

    VEC_EACH (target, &c.targets)
        json_decref((*target)->description);
    VEC_FREE(&c.targets);
    strmap_free(&c.by_id);
    strmap_free(&c.by_name);
    strmap_free(&c.by_file_name);
    return ok && cache_save(d, &commands);
}
