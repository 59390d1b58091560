/* Reads the compilations out of the shell commands that Kbuild prints or saves. */
#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "base/words.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/kernel.h"
#include "indexer/discover/walk.h"

static const char *resolve_flag(struct discovery *d, const struct stage *stage, const char *flag)
{
    const char *path = strchr(flag, '/');
    if (!stage || !path || starts_with(flag, "-D"))
        return arena_strdup(d->arena, flag);
    return arena_printf(d->arena, "%.*s%s", (int)(path - flag), flag,
                        stage_resolve(d, stage, path));
}

/* Only a separate build folder gets `-I$(src) -I$(obj)`, for the sake of generated files. Without
 * them the flags are those of a build in place, and the same in most folders. */
static bool is_folder_pair(struct discovery *d, const char *source, const char *object)
{
    if (!starts_with(source, "-I") || !starts_with(object, "-I"))
        return false;
    const char *in_tree = path_below(d->project->root, source + 2);
    const char *in_build = path_below(d->project->build_folder, object + 2);
    return in_tree && in_build && !strcmp(in_tree, in_build) && strcmp(in_tree, "include") != 0;
}

static bool holds_generated_headers(struct discovery *d, const char *folder)
{
    string_vec starts = {&folder, 1};
    struct walk walk = {.wants = is_c_file};
    return walk_files(&walk, &starts, d->arena).count > 0;
}

/* Older kernels write `-I$(src)`, which means the sources only in a build in place. In a separate
 * build folder it names the object folder, and the pair finds the header. */
static bool is_named_twice(const string_vec *flags, const char *const *object)
{
    VEC_EACH (flag, flags)
        if (flag != object && include_folder_of(*flag) &&
            path_below(*object + 2, include_folder_of(*flag)))
            return true;
    return false;
}

static void drop_needless_folder_pair(struct discovery *d, const struct stage *stage,
                                      string_vec *flags)
{
    for (size_t i = flags->count; i >= 2; i--) {
        const char **pair = flags->items + i - 2;
        if (!is_folder_pair(d, pair[0], pair[1]))
            continue;
        const char *below = path_below(d->project->build_folder, pair[1] + 2);
        if (!is_named_twice(flags, &pair[1]) &&
            !holds_generated_headers(d, path_join(d->arena, stage->build_folder, below))) {
            memmove((void *)pair, (void *)(pair + 2), (flags->count - i) * sizeof *pair);
            flags->count -= 2;
        }
        return;
    }
}

static void add_unit(struct discovery *d, const struct stage *stage,
                     const struct compiler_call *call)
{
    const struct project *project = d->project;
    const char *source = stage ? stage_resolve(d, stage, call->source) : call->source;
    struct unit_command unit = {
        .path = source_location(d->arena, source),
        .directory = stage ? project->build_folder : project->root,
    };
    if (!unit.path || !in_scope(d, unit.path))
        return;
    /* A configuration in the tree must not hide the one that we made. */
    if (stage && is_folder(path_join(d->arena, project->root, "include/generated")))
        VEC_PUSH_IN(d->arena, &unit.flags,
                    arena_printf(d->arena, "-I%s/include", project->build_folder));
    VEC_EACH (flag, &call->flags) {
        if (!starts_with(*flag, "-fmacro-prefix-map"))
            VEC_PUSH_IN(d->arena, &unit.flags, resolve_flag(d, stage, *flag));
    }
    if (stage)
        drop_needless_folder_pair(d, stage, &unit.flags);
    /* __FILE__ is the path below the root. */
    VEC_PUSH_IN(d->arena, &unit.flags,
                arena_printf(d->arena, "-fmacro-prefix-map=%s/=", project->root));
    VEC_PUSH_IN(d->arena, &d->project->units, unit);
}

static void read_line(struct discovery *d, const struct stage *stage, const char *directory,
                      const char *line, struct arena *scratch)
{
    while (line && *line) {
        string_vec words = {0};
        line = split_command(line, scratch, &words);
        if (!strings_hold(&words, "-D__KERNEL__") || !strings_hold(&words, "-c"))
            continue;
        struct compiler_call call = read_compiler_call(&words, directory, scratch);
        if (call.source) {
            add_unit(d, stage, &call);
            return;
        }
    }
}

void kernel_read_commands(struct discovery *d, const struct stage *stage, const char *directory,
                          const char *commands)
{
    if (!directory)
        directory = stage ? stage->build_folder : d->project->root;
    struct arena scratch = {0};
    while (*commands) {
        size_t length = strcspn(commands, "\n");
        const char *line = arena_strndup(&scratch, commands, length);
        if (strstr(line, "-D__KERNEL__"))
            read_line(d, stage, directory, line, &scratch);
        arena_reset(&scratch);
        commands += length + (commands[length] != '\0');
    }
    arena_free(&scratch);
}

void kernel_read_saved_commands(struct discovery *d)
{
    struct strbuf text = {0};
    VEC_EACH (source, &d->sources) {
        if (!is_c_source(*source))
            continue;
        const char *name = path_base(*source);
        const char *path = arena_printf(d->arena, "%.*s.%.*so.cmd", (int)(name - *source), *source,
                                        (int)strlen(name) - 1, name);
        struct error not_built;
        if (!source_read(path, &text, NULL, &not_built) || !text.length)
            continue;
        text.data[strcspn(text.data, "\n")] = '\0';
        const char *assignment = strstr(text.data, ":=");
        if (assignment)
            kernel_read_commands(d, NULL, NULL, assignment + 2);
    }
    strbuf_free(&text);
}
