/* Which macros to switch on. One that hides all of a file's RDMA code names a transport, and is
 * taken unless that code is for another version of the libraries. One that hides a part names a
 * feature: where configure was not run, it is taken if the installed headers have all that its code
 * needs. */
#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/lexer.h"
#include "base/source.h"
#include "indexer/discover/completion.h"
#include "indexer/discover/includes.h"
#include "indexer/discover/walk.h"

enum {
    GUARDS_CALL = 1,
    GUARDS_FILE = 2,
    NEEDS_MORE = 4, /* than is installed */
    IS_DEFINED = 8,
    NEEDS_NEWER = 16,     /* a constant of another version of the libraries */
    REPLACES_LOADER = 32, /* without it, the same verbs are loaded at run time */
};

static void add_declared_names(const char *header, struct strmap *names, struct arena *arena)
{
    const char *path = strmap_add(names, header) ? system_header(arena, header) : NULL;
    struct strbuf text = {0};
    struct error unreadable;

    if (!path || !source_read(path, &text, NULL, &unreadable))
        strbuf_truncate(&text, 0);
    struct lexer lexer = lexer_of(strbuf_text(&text), text.length);

    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        if (token.kind == TOKEN_NAME)
            strmap_add(names, arena_strndup(arena, token.text, token.length));
        if (token.kind != TOKEN_STRING || token.text[0] != '<' || token.length < 3)
            continue;
        const char *included = arena_strndup(arena, token.text + 1, token.length - 2);

        if (!strcmp(path_folder(arena, included), path_folder(arena, header)))
            add_declared_names(included, names, arena);
    }
    strbuf_free(&text);
}

/* What the installed headers declare, and the macros and the base names of the tree's files. */
static struct strmap available_names(const struct completion *c)
{
    struct strmap names = {0};

    VEC_EACH (header, &c->names.headers)
        add_declared_names(*header, &names, c->d->arena);
    VEC_EACH (file, &c->files) {
        strmap_add(&names, path_base(file->path));
        VEC_EACH (use, &file->uses)
            if (use->kind == USES_DEFINE)
                strmap_add(&names, use->name);
    }
    return names;
}

static bool is_available(const struct api_use *use, const struct strmap *names, struct arena *arena)
{
    bool is_header = use->kind == USES_HEADER || use->kind == USES_OTHER_HEADER;

    return strmap_find(names, path_base(use->name)) ||
           (is_header && system_header(arena, use->name));
}

static bool is_guarded_by(const struct api_use *use, const char *macro)
{
    for (const struct guard_arm *arm = use->arm; arm; arm = arm->outer)
        if (strings_hold(&arm->macros, macro))
            return true;
    return false;
}

static bool guards_all_calls(const struct scanned_file *file, const char *macro)
{
    VEC_EACH (use, &file->uses)
        if (use->kind == USES_CALL && !is_guarded_by(use, macro))
            return false;
    return true;
}

static void judge_file(const struct completion *c, const struct scanned_file *file,
                       const struct strmap *available, struct strmap *macros)
{
    VEC_EACH (use, &file->uses) {
        if (use->kind == USES_DEFINE) {
            strmap_entry(macros, use->name)->number |= use->arm && use->arm->outer ? 0 : IS_DEFINED;
            continue;
        }
        if (use->kind == USES_TEXT)
            continue;
        if (use->kind == USES_LOADER) {
            for (const struct guard_arm *arm = use->arm; arm; arm = arm->outer)
                VEC_EACH (macro, &arm->first->macros)
                    strmap_entry(macros, *macro)->number |= arm == arm->first ? 0 : REPLACES_LOADER;
            continue;
        }
        for (const struct guard_arm *arm = use->arm; arm; arm = arm->outer)
            VEC_EACH (macro, &arm->macros) {
                struct strmap_entry *entry = strmap_entry(macros, *macro);

                if (use->kind == USES_CALL)
                    entry->number |= GUARDS_CALL;
                if ((use->kind == USES_CALL || use->kind == USES_HEADER) &&
                    !(entry->number & GUARDS_FILE) && guards_all_calls(file, *macro))
                    entry->number |= GUARDS_FILE;
                /* What lies deeper may have a condition of its own. */
                if (arm == use->arm && !is_available(use, available, c->d->arena))
                    entry->number |= use->kind == USES_NAME && isupper((unsigned char)*use->name)
                                         ? NEEDS_NEWER
                                         : NEEDS_MORE;
            }
    }
}

string_vec macros_that_guard_api(const struct completion *c)
{
    struct strmap available = available_names(c), macros = {0};
    struct arena *arena = c->d->arena;
    string_vec chosen = {0};

    VEC_EACH (file, &c->files)
        judge_file(c, file, &available, &macros);
    STRMAP_EACH (macro, &macros) {
        /* Other names tell of the compiler, the system and the libraries. */
        if (!isupper((unsigned char)*macro->key) ||
            macro->number & (IS_DEFINED | NEEDS_NEWER | REPLACES_LOADER) ||
            !(macro->number & GUARDS_CALL))
            continue;
        if (macro->number & GUARDS_FILE || (c->guesses_build && !(macro->number & NEEDS_MORE)))
            VEC_PUSH_IN(arena, &chosen, arena_strdup(arena, macro->key));
    }
    sort_unique_strings(&chosen);
    strmap_free(&available);
    strmap_free(&macros);
    return chosen;
}
