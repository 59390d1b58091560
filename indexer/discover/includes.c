/* Follows #include lines from the sources, on both sides of every #if. A header that is not found
 * yet is looked for by the end of its path, and the nearest candidate adds its folder.
 *
 * Trees carry stand-ins for system headers (compat/sys/socket.h). So a folder may hide system
 * headers only if it lies near the sources; any other is searched after them. */
#include "indexer/discover/includes.h"

#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "base/lexer.h"
#include "base/source.h"
#include "indexer/discover/flags.h"
#include "indexer/project.h"

struct include_line {
    const char *name;
    bool quoted;
};

typedef VEC(struct include_line) include_lines;

/* The search for one folder of sources. */
struct search {
    struct include_finder *finder;
    const char *folder;
    string_vec flags;
    string_vec queue;
    struct strmap queued;
    struct arena scratch;
};

static const include_lines *includes_of(struct include_finder *finder, const char *path)
{
    include_lines *lines = strmap_get(&finder->includes, path);
    if (lines)
        return lines;
    lines = ARENA_NEW(finder->arena, include_lines);
    strmap_put(&finder->includes, path, lines);

    struct strbuf text = {0};
    struct error unreadable; /* reported when the file is indexed */
    bool is_unsaved;
    if (!unsaved_read(finder->unsaved, path, &text, &is_unsaved, &unreadable))
        strbuf_truncate(&text, 0);
    source_normalise(&text);
    struct lexer lexer = lexer_of(strbuf_text(&text), text.length);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE || !token_is_directive(&token, "include"))
            continue;
        token = lexer_next_code(&lexer);
        if (token.kind == TOKEN_STRING && token.length > 2) {
            const char *name = arena_strndup(finder->arena, token.text + 1, token.length - 2);
            VEC_PUSH_IN(finder->arena, lines, (struct include_line){name, token.text[0] == '"'});
        }
    }
    strbuf_free(&text);
    return lines;
}

const char *system_header(struct arena *arena, const char *name)
{
    static const char *const FOLDERS[] = {"/usr/include", "/usr/include/*-linux-*",
                                          "/usr/local/include", LLVM_DIR "/lib/clang/*/include"};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && !found; i++) {
        glob_t paths;
        if (!glob(path_join(arena, FOLDERS[i], name), GLOB_NOSORT, NULL, &paths))
            found = arena_strdup(arena, paths.gl_pathv[0]);
        globfree(&paths);
    }
    return found;
}

static bool is_system_header(struct search *s, const char *name)
{
    struct strmap_entry *known = strmap_find(&s->finder->is_system, name);
    if (known)
        return known->number;
    bool found = system_header(&s->scratch, name) != NULL;
    strmap_entry(&s->finder->is_system, name)->number = found;
    return found;
}

static const string_vec *files_named(struct include_finder *finder, const char *base)
{
    if (!finder->walked) {
        finder->walked = true;
        string_vec starts = {&finder->root, 1};
        struct strmap links = {0};
        finder->walk.through_links = &links;
        string_vec files = walk_files(&finder->walk, &starts, finder->arena);
        finder->walk.through_links = NULL;
        STRMAP_EACH (link, &links)
            VEC_PUSH_IN(finder->arena, &files, arena_strdup(finder->arena, link->key));
        strmap_free(&links);
        sort_unique_strings(&files);
        VEC_EACH (file, &files) {
            struct strmap_entry *entry = strmap_entry(&finder->files_by_name, path_base(*file));
            if (!entry->value)
                entry->value = ARENA_NEW(finder->arena, string_vec);
            VEC_PUSH_IN(finder->arena, (string_vec *)entry->value, *file);
        }
    }
    return strmap_get(&finder->files_by_name, base);
}

static size_t count_slashes(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '/';
    return count;
}

/* The way from one folder to another. */
struct distance {
    size_t up, down;
};

static struct distance distance_between(struct search *s, const char *from, const char *to)
{
    struct distance way = {0};
    const char *rest = NULL;
    for (; !(rest = path_below(from, to)); way.up++)
        from = path_folder(&s->scratch, from);
    way.down = *rest ? 1 + count_slashes(rest) : 0;
    return way;
}

/* Going down costs more than going up: a header in a parent is meant for its children. */
static size_t cost_of(struct search *s, const char *from, const char *folder)
{
    struct distance way = distance_between(s, from, folder);
    bool is_public = way.down == 1 && !strcmp(path_base(folder), "include");
    return (way.up * 2) + (is_public ? 1 : way.down * 3);
}

/* Whether the way from the sources down to `folder` enters another system's code. */
static bool is_for_another_system(struct search *s, const char *folder)
{
    static const char *const SYSTEMS[] = {"windows", "win32",   "win64",   "win",   "msvc",
                                          "mingw",   "darwin",  "osx",     "macos", "freebsd",
                                          "netbsd",  "openbsd", "solaris", "aix"};
    for (; !path_below(folder, s->folder); folder = path_folder(&s->scratch, folder)) {
        for (size_t i = 0; i < COUNT_OF(SYSTEMS); i++) {
            if (!strcasecmp(path_base(folder), SYSTEMS[i]))
                return true;
        }
    }
    return false;
}

/* The nearest folder from which `name` leads to a file, or NULL. */
static const char *folder_holding(struct search *s, const char *from, const char *name)
{
    const string_vec *files = files_named(s->finder, path_base(name));
    if (!files)
        return NULL;
    const char *end = arena_printf(&s->scratch, "/%s", name);
    const char *best = NULL;
    size_t best_cost = 0;
    VEC_EACH (file, files) {
        if (!ends_with(*file, end) || !strcmp(*file, end))
            continue;
        const char *folder = arena_strndup(&s->scratch, *file, strlen(*file) - strlen(end));
        size_t cost = cost_of(s, from, folder);
        if ((!best || cost < best_cost) && !is_for_another_system(s, folder)) {
            best = folder;
            best_cost = cost;
        }
    }
    return best;
}

/* A tree's own include/ wins over an installed copy of the same headers. */
static const char *public_folder_holding(struct search *s, const char *name)
{
    for (const char *above = s->folder; path_below(s->finder->root, above);
         above = path_folder(&s->scratch, above)) {
        const char *folder = path_join(&s->scratch, above, "include");
        if (is_file(path_join(&s->scratch, folder, name)))
            return folder;
        if (!above[1])
            break;
    }
    return NULL;
}

static const char *find_through(struct search *s, const string_vec *flags,
                                const struct include_line *line)
{
    VEC_EACH (flag, flags) {
        const char *folder = include_folder_of(*flag);
        if (!folder || (!line->quoted && starts_with(*flag, "-iquote")) ||
            (starts_with(*flag, "-idirafter") && is_system_header(s, line->name)))
            continue;
        const char *path = path_join(&s->scratch, folder, line->name);
        if (is_file(path))
            return path;
    }
    return NULL;
}

static const char *add_folder_for(struct search *s, const char *from,
                                  const struct include_line *line)
{
    const char *option = "-I";
    const char *folder = public_folder_holding(s, line->name);
    if (!folder) {
        if (is_system_header(s, line->name) || !(folder = folder_holding(s, from, line->name)))
            return NULL;
        if (line->quoted)
            option = "-iquote";
        else if (distance_between(s, s->folder, folder).down > 0)
            option = "-idirafter";
    }
    struct arena *arena = s->finder->arena;
    VEC_PUSH_IN(arena, &s->flags, arena_printf(arena, "%s%s", option, folder));
    return path_join(&s->scratch, folder, line->name);
}

static const char *resolve(struct search *s, const char *from, const struct include_line *line)
{
    const char *path = path_join(&s->scratch, from, line->name);
    if (line->quoted && is_file(path))
        return path;
    if ((path = find_through(s, s->finder->given_flags, line)) ||
        (path = find_through(s, &s->flags, line)))
        return path;
    return add_folder_for(s, from, line);
}

static void enqueue(struct search *s, const char *path)
{
    path = path ? source_location(&s->scratch, path) : NULL;
    if (path && strmap_add(&s->queued, path))
        VEC_PUSH(&s->queue, path);
}

string_vec find_include_flags(struct include_finder *finder, const char *folder,
                              const char *const *sources, size_t count)
{
    struct search s = {.finder = finder, .folder = folder};
    for (size_t i = 0; i < count; i++)
        enqueue(&s, sources[i]);

    struct strmap resolved = {0};
    for (size_t i = 0; i < s.queue.count; i++) {
        const char *from = path_folder(&s.scratch, s.queue.items[i]);
        const include_lines *lines = includes_of(finder, s.queue.items[i]);
        VEC_EACH (line, lines) {
            const char *key =
                arena_printf(&s.scratch, "%s\n%s", line->quoted ? from : "", line->name);
            if (strmap_add(&resolved, key))
                enqueue(&s, resolve(&s, from, line));
        }
    }
    strmap_free(&resolved);
    strmap_free(&s.queued);
    VEC_FREE(&s.queue);
    arena_free(&s.scratch);
    return s.flags;
}

void include_finder_free(struct include_finder *finder)
{
    strmap_free(&finder->files_by_name);
    strmap_free(&finder->includes);
    strmap_free(&finder->is_system);
}
