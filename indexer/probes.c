#include "indexer/probes.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/lexer.h"
#include "indexer/flags.h"

/* Where a package manager or `make install` would put a missing header. */
static const char *const SYSTEM_FOLDERS[] = {"/usr/local/include", "/usr/include"};

struct search {
    struct probes *probes;
    struct strmap *known;
    string_vec quoted, angled;
    struct strmap done; /* angled names */
    struct arena arena;
};

bool probe(struct probes *probes, struct strmap *known, const char *folder, const char *name)
{
    enum {
        ABSENT = 1,
        PRESENT
    };
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : folder, name) >= PATH_MAX)
        return false;
    struct strmap_entry *entry = strmap_entry(known, path);
    if (!entry->number)
        entry->number = is_file(path) ? PRESENT : ABSENT;
    if (entry->number == ABSENT)
        strmap_add(&probes->paths, path);
    return entry->number == PRESENT;
}

static void search_for(struct search *search, const struct unit_file *includer, const char *name,
                       bool is_quoted, bool was_found)
{
    if (!is_quoted && !strmap_add(&search->done, name))
        return;
    if (is_quoted &&
        probe(search->probes, search->known, path_folder(&search->arena, includer->location), name))
        return;
    VEC_EACH (folder, is_quoted ? &search->quoted : &search->angled)
        if (probe(search->probes, search->known, *folder, name))
            return;
    for (size_t i = 0; !was_found && i < COUNT_OF(SYSTEM_FOLDERS); i++)
        probe(search->probes, search->known, SYSTEM_FOLDERS[i], name);
}

static bool is_quoted(const struct inclusion *inclusion)
{
    const struct unit_file *file = inclusion->place.file;
    if (!file->text)
        return true;
    struct lexer lexer =
        lexer_of(file->text + inclusion->place.offset, file->length - inclusion->place.offset);
    lexer_next_code(&lexer);
    struct token name = lexer_next_code(&lexer);
    return name.kind != TOKEN_STRING || *name.text == '"';
}

static void search_for_tested(struct search *search, const struct unit_file *file)
{
    static const char TEST[] = "__has_include";
    const char *end = file->text + file->length;
    for (const char *at = file->text; (at = memmem(at, end - at, TEST, sizeof TEST - 1));) {
        at += sizeof TEST - 1;
        while (at < end && (*at == ' ' || *at == '('))
            at++;
        if (at == end || (*at != '"' && *at != '<'))
            continue;
        const char *close = memchr(at + 1, *at == '<' ? '>' : '"', end - at - 1);
        if (close)
            search_for(search, file, arena_strndup(&search->arena, at + 1, close - at - 1),
                       *at == '"', false);
    }
}

void probe_inclusions(struct probes *probes, struct strmap *known, const struct reading *reading,
                      const string_vec *flags)
{
    struct search search = {.probes = probes, .known = known};
    search.quoted = search_folders(flags, true, &search.arena);
    search.angled = search_folders(flags, false, &search.arena);
    VEC_EACH (event, &reading->events) {
        const struct inclusion *inclusion = (*event)->inclusion;
        if ((*event)->kind == EVENT_INCLUDE && inclusion->place.file)
            search_for(&search, inclusion->place.file, inclusion->name, is_quoted(inclusion),
                       inclusion->file != NULL);
    }
    VEC_EACH (file, &reading->files)
        search_for_tested(&search, *file);
    strmap_free(&search.done);
    arena_free(&search.arena);
}

void probes_deliver(struct probes *probes, struct delivery *delivery, struct arena *arena)
{
    string_vec paths = {0};
    STRMAP_EACH (entry, &probes->paths)
        VEC_PUSH(&paths, entry->key);
    VEC_SORT(&paths, compare_strings);

    struct strbuf plain = {0}, packed = {0};
    VEC_EACH (path, &paths)
        strbuf_add(&plain, *path, strlen(*path) + 1);
    bytes_compress(strbuf_text(&plain), plain.length, &packed);
    delivery->probes_id = hash_to_id(hash_bytes(0, strbuf_text(&plain), plain.length));
    delivery->probes_length = packed.length;
    delivery->probes = strbuf_finish(&packed, arena);
    VEC_PUSH_IN(arena, &delivery->outcome.probes, delivery->probes_id);

    strbuf_free(&plain);
    VEC_FREE(&paths);
    strmap_free(&probes->paths);
}
