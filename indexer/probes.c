/* A delivered list holds each path, then what it led to, each ended by a NUL. */
#include "indexer/probes.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/lexer.h"
#include "indexer/flags.h"

/* The compiler's own, in its order. */
static const char *const SYSTEM_FOLDERS[] = {"/usr/local/include", "/usr/include/*-linux-*",
                                             "/usr/include"};
static const char HAS_INCLUDE[] = "__has_include";
static const char NOWHERE[] = "", ITSELF[] = "=", OPEN_ENDED[] = "?";

struct search {
    struct probes *probes;
    struct strmap *known;
    string_vec quoted, angled;
    struct strmap done; /* angled names, with what was found */
    struct arena arena;
};

static const char *remember_real(struct strmap *known, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? strmap_entry(known, real)->key : NOWHERE;
}

/* Most paths are no links, and share their folders. */
static const char *find_target(struct strmap *known, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return NOWHERE;
    if (!S_ISREG(status.st_mode))
        return is_file(path) ? remember_real(known, path) : NOWHERE;

    char text[PATH_MAX];
    snprintf(text, sizeof text, "%.*s.", (int)(path_base(path) - path), path);
    const char *folder = strmap_get(known, text);
    if (!folder) {
        folder = remember_real(known, text);
        strmap_put(known, text, (void *)folder);
    }
    snprintf(text, sizeof text, "%s/%s", strcmp(folder, "/") != 0 ? folder : "", path_base(path));
    return strmap_entry(known, text)->key;
}

static const char *target_of(struct strmap *known, const char *path)
{
    const char *target = strmap_get(known, path);
    if (!target) {
        target = find_target(known, path);
        strmap_put(known, path, (void *)target);
    }
    return target;
}

const char *probe(struct probes *probes, struct strmap *known, const char *folder, const char *name)
{
    char path[PATH_MAX];
    bool is_absolute = *name == '/';
    if (snprintf(path, sizeof path, "%s/%s", is_absolute ? "" : folder, name + is_absolute) >=
        PATH_MAX)
        return NULL;
    const char *target = target_of(known, path);
    strmap_put(&probes->paths, path, (void *)target);
    return *target ? target : NULL;
}

static bool leads_to(struct search *search, const char *folder, const char *name, const char *found)
{
    const char *target = probe(search->probes, search->known, folder, name);
    return target && target == found;
}

/* Goes on until `found`, since #include_next passes over files; to the end if that is NULL.
 * `includer` is NULL for the command line. */
static void search_for(struct search *search, const struct unit_file *includer, const char *name,
                       bool is_quoted, const char *found)
{
    struct arena *arena = &search->arena;
    if (!is_quoted &&
        !strmap_add(&search->done, arena_printf(arena, "%s\n%s", name, found ? found : "")))
        return;
    if (is_quoted && includer && leads_to(search, path_folder(arena, includer->name), name, found))
        return;
    VEC_EACH (folder, is_quoted ? &search->quoted : &search->angled)
        if (leads_to(search, *folder, name, found))
            return;
}

static bool is_quoted(const struct inclusion *inclusion)
{
    const struct unit_file *file = inclusion->place.file;
    if (!file || !file->text)
        return true;
    struct lexer lexer =
        lexer_of(file->text + inclusion->place.offset, file->length - inclusion->place.offset);
    lexer_next_code(&lexer);
    struct token name = lexer_next_code(&lexer);
    return name.kind != TOKEN_STRING || *name.text == '"';
}

static bool tests_headers(const struct unit_file *file)
{
    return memmem(file->text, file->length, HAS_INCLUDE, sizeof HAS_INCLUDE - 1);
}

bool looks_beside_itself(const struct unit_file *file)
{
    VEC_EACH (event, &file->reading->events)
        if ((*event)->kind == EVENT_INCLUDE && is_quoted((*event)->inclusion))
            return true;
    return tests_headers(file);
}

/* `lexer` stands behind __has_include. In a macro, "name" lies beside whichever file uses that. */
static void search_for_operand(struct search *search, const struct unit_file *file,
                               struct lexer lexer, bool is_in_macro)
{
    struct token token = lexer_next_code(&lexer);
    if (!token_is(&token, "(")) {
        search->probes->is_open_ended |= is_in_macro;
        return;
    }
    token = lexer_next_code(&lexer);
    bool is_quoted = token.kind == TOKEN_STRING && *token.text == '"';
    const char *close = token.kind && (*token.text == '<' || (is_quoted && !is_in_macro))
                            ? strpbrk(token.text + 1, is_quoted ? "\"\n" : ">\n")
                            : NULL;
    if (close && *close != '\n')
        search_for(search, file,
                   arena_strndup(&search->arena, token.text + 1, close - token.text - 1), is_quoted,
                   NULL);
    else
        search->probes->is_open_ended = true;
}

static void search_for_tested(struct search *search, const struct unit_file *file)
{
    const struct part lines = {.inactive = file->reading->inactive};
    struct lexer lexer = lexer_of(file->text, file->length);
    struct token directive = {0}, before = {0};
    for (struct token token; (token = lexer_next_code(&lexer)).kind; before = token) {
        if (token.kind == TOKEN_DIRECTIVE)
            directive = token;
        /* An #elif can be tested, and yet lie amid skipped lines. */
        if (token.in_directive && before.kind &&
            (token_is(&token, HAS_INCLUDE) || token_is(&token, "__has_include_next")) &&
            !token_is_directive(&before, "define") &&
            (!part_is_inactive(&lines, token.line) || !token_is_directive(&directive, "define")))
            search_for_operand(search, file, lexer, token_is_directive(&directive, "define"));
    }
}

static void add_system_folders(struct search *search, const string_vec *flags)
{
    const char *root = "";
    VEC_EACH (flag, flags)
        if (starts_with(*flag, "--sysroot="))
            root = strchr(*flag, '=') + 1;
    for (size_t i = 0; i < COUNT_OF(SYSTEM_FOLDERS); i++) {
        glob_t found = {0};
        glob(arena_printf(&search->arena, "%s%s", root, SYSTEM_FOLDERS[i]), GLOB_NOCHECK, NULL,
             &found);
        for (size_t j = 0; j < found.gl_pathc; j++) {
            const char *folder = arena_strdup(&search->arena, found.gl_pathv[j]);
            VEC_PUSH_IN(&search->arena, &search->quoted, folder);
            VEC_PUSH_IN(&search->arena, &search->angled, folder);
        }
        globfree(&found);
    }
}

void probe_inclusions(struct probes *probes, struct strmap *known, const struct reading *reading,
                      const string_vec *flags)
{
    /* The system's folders come before those of -idirafter. */
    struct search search = {.probes = probes, .known = known};
    string_vec early = {0}, late = {0};
    VEC_EACH (flag, flags) {
        string_vec *list = starts_with(*flag, "-idirafter") ? &late : &early;
        VEC_PUSH_IN(&search.arena, list, *flag);
        probes->is_open_ended |= flag_macro_length(*flag) && strstr(*flag, HAS_INCLUDE);
    }
    search.quoted = search_folders(&early, true, &search.arena);
    search.angled = search_folders(&early, false, &search.arena);
    if (!has_flag(flags, "-nostdinc"))
        add_system_folders(&search, flags);
    VEC_EACH (flag, &late) {
        VEC_PUSH_IN(&search.arena, &search.quoted, flag_include_folder(*flag));
        VEC_PUSH_IN(&search.arena, &search.angled, flag_include_folder(*flag));
    }

    probe(probes, known, ".", reading->unit->main->name);
    VEC_EACH (event, &reading->events) {
        const struct inclusion *inclusion = (*event)->inclusion;
        if ((*event)->kind == EVENT_INCLUDE)
            search_for(&search, inclusion->place.file, inclusion->name, is_quoted(inclusion),
                       inclusion->file ? probe(probes, known, ".", inclusion->found_as) : NULL);
    }
    VEC_EACH (file, &reading->files)
        if (tests_headers(*file))
            search_for_tested(&search, *file);
    strmap_free(&search.done);
    arena_free(&search.arena);
}

void probes_append(struct strbuf *list, const char *path, const char *target)
{
    const char *listed = strcmp(path, target) == 0 ? ITSELF : target;
    strbuf_add(list, path, strlen(path) + 1);
    strbuf_add(list, listed, strlen(listed) + 1);
}

void probes_deliver(struct probes *probes, struct delivery *delivery, struct arena *arena)
{
    if (probes->is_open_ended)
        strmap_put(&probes->paths, "", (void *)OPEN_ENDED);
    string_vec paths = {0};
    STRMAP_EACH (entry, &probes->paths)
        VEC_PUSH(&paths, entry->key);
    VEC_SORT(&paths, compare_strings);

    struct strbuf plain = {0}, packed = {0};
    VEC_EACH (path, &paths)
        probes_append(&plain, *path, strmap_get(&probes->paths, *path));
    bytes_compress(strbuf_text(&plain), plain.length, &packed);
    delivery->probes_id = hash_to_id(hash_bytes(0, strbuf_text(&plain), plain.length));
    delivery->probes_length = packed.length;
    delivery->probes = strbuf_finish(&packed, arena);
    VEC_PUSH_IN(arena, &delivery->outcome.probes, delivery->probes_id);

    strbuf_free(&plain);
    VEC_FREE(&paths);
    strmap_free(&probes->paths);
}

bool probes_next(struct probe_cursor *cursor)
{
    const char *text = strbuf_text(cursor->list);
    if (cursor->offset >= cursor->list->length)
        return false;
    cursor->path = text + cursor->offset;
    cursor->offset += strlen(cursor->path) + 1;
    cursor->target = cursor->offset < cursor->list->length ? text + cursor->offset : OPEN_ENDED;
    cursor->offset += strlen(cursor->target) + 1;
    if (!strcmp(cursor->target, ITSELF))
        cursor->target = cursor->path;
    return true;
}

bool probe_holds(struct strmap *known, const char *path, const char *target)
{
    return !strcmp(target, target_of(known, path));
}

bool probes_still_hold(const struct strbuf *list, struct strmap *known)
{
    for (struct probe_cursor at = {list}; probes_next(&at);)
        if (!probe_holds(known, at.path, at.target))
            return false;
    return true;
}
