#include "indexer/pch/build.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "indexer/lower/lower.h"
#include "indexer/probes.h"
#include "indexer/progress.h"

enum {
    ATTEMPTS = 4
};

/* libclang's writer loses a parent's macro if this header declares something of the same name, as
 * in `int min`, unless the macro is touched too. So such names are pushed and popped. */
struct clashes {
    struct strmap names;
    const struct pch_manifest *macros;
    bool has_grown;
};

static enum CXChildVisitResult note_clash(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct clashes *clashes = data;
    if (cursor.kind > CXCursor_LastDecl && cursor.kind != CXCursor_LabelStmt)
        return CXChildVisit_Recurse;
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *name = clang_getCString(spelling);
    if (name && manifest_has(clashes->macros, name_hash(name, strlen(name)), MENTION_DEFINES))
        clashes->has_grown |= strmap_add(&clashes->names, name);
    clang_disposeString(spelling);
    return CXChildVisit_Recurse;
}

static bool find_clashes(struct clashes *clashes, const struct parsed *parsed)
{
    clashes->has_grown = false;
    if (clashes->macros)
        clang_visitChildren(clang_getTranslationUnitCursor(parsed->unit.tu), note_clash, clashes);
    return clashes->has_grown;
}

/* Most of them are plain words, and listing those at once saves a second parse. */
static void add_likely_clashes(struct clashes *clashes, const struct pch_manifest *parent)
{
    for (; parent; parent = parent->parent)
        VEC_EACH (word, &parent->plain_macros)
            strmap_add(&clashes->names, *word);
}

static bool write_list(const char *path, const string_vec *headers, const struct clashes *clashes)
{
    struct strbuf text = {0};
    VEC_EACH (header, headers)
        strbuf_printf(&text, "#include %s\n", *header);
    STRMAP_EACH (name, &clashes->names)
        strbuf_printf(&text, "#pragma push_macro(\"%s\")\n#pragma pop_macro(\"%s\")\n", name->key,
                      name->key);
    struct error unwritten;
    bool ok = file_write(path, text.data, text.length, &unwritten);
    strbuf_free(&text);
    return ok;
}

/* libclang 19 reads freed memory when it uses a PCH that holds text given in place of a file. */
static bool is_replaced(struct parser *parser, const struct unit_file *file)
{
    return source_text_of(&parser->texts, file->location)->was_normalised;
}

static bool holds_replaced(struct parser *parser, const struct reading *reading)
{
    VEC_EACH (file, &reading->files)
        if (is_replaced(parser, *file))
            return true;
    return false;
}

/* Takes out the lines of the list through which a file with errors, or a replaced one, was first
 * reached. */
static void drop_offenders(struct parser *parser, const struct reading *reading,
                           string_vec *headers)
{
    const struct file_reading *list = reading->unit->main->reading;
    struct map reached = {0};
    const char **line = NULL;
    VEC_EACH (each, &reading->events) {
        const struct event *event = *each;
        if (event->kind != EVENT_INCLUDE)
            continue;
        if (event->place.file && event->place.file->reading == list)
            line = &headers->items[event->place.line - 1];
        const struct unit_file *file = event->inclusion->file;
        bool has_errors =
            !file || (map_add(&reached, (uintptr_t)file) && file->reading &&
                      (file->reading->error_offsets.count || is_replaced(parser, file)));
        if (line && has_errors)
            *line = NULL;
    }
    map_free(&reached);

    size_t kept = 0;
    VEC_EACH (header, headers)
        if (*header)
            headers->items[kept++] = *header;
    headers->count = kept < headers->count ? kept : 0;
}

static bool parse_cleanly(struct parser *parser, const struct parse_request *request,
                          string_vec headers, struct clashes *clashes, struct parsed *parsed,
                          struct arena *arena)
{
    headers.items = arena_copy(arena, (void *)headers.items, headers.count * sizeof *headers.items);
    for (int attempt = 0; attempt < ATTEMPTS && headers.count; attempt++) {
        struct outcome outcome = {0};
        if (!write_list(request->path, &headers, clashes) ||
            !parse(parser, request, parsed, &outcome, arena))
            return false;
        if (outcome.error_count || holds_replaced(parser, &parsed->reading))
            drop_offenders(parser, &parsed->reading, &headers);
        else if (!find_clashes(clashes, parsed))
            return true;
        parsed_free(parsed);
    }
    return false;
}

/* The outcome is to fail when any header of the chain changes. */
static void depend_on_parents(const struct pch_manifest *parent, struct outcome *outcome,
                              struct arena *arena)
{
    outcome->pch = parent ? parent->key : 0;
    for (; parent; parent = parent->parent) {
        VEC_PUSH_IN(arena, &outcome->probes, parent->probes_id);
        VEC_EACH (header, &parent->headers)
            VEC_PUSH_IN(arena, &outcome->parts, header->part_id);
    }
}

static bool save(struct parser *parser, struct parsed *parsed, struct pch_manifest *manifest,
                 const char *folder, struct arena *arena)
{
    record_headers(manifest, &parser->extractor, &parsed->reading);
    if (manifest->parent)
        STRMAP_EACH (entry, &manifest->parent->cleanups)
            strmap_entry(&manifest->cleanups, entry->key)->number = entry->number;
    lower_list_cleanups(&parsed->unit, &manifest->cleanups);
    double now = seconds_now();
    manifest->stamp = hash_bytes(0, &now, sizeof now);

    struct error unwritten;
    const char *path = pch_file(arena, folder, manifest->key, ".pch");
    bool ok = manifest_save(manifest, folder, &unwritten) &&
              clang_saveTranslationUnit(parsed->unit.tu, path, 0) == CXSaveError_None;
    strmap_free(&manifest->cleanups);
    map_free(&manifest->numbers);
    return ok;
}

bool build_pch(struct parser *parser, const struct pch *pch, const struct pch_manifest *parent,
               const char *folder, struct delivery *delivery, struct arena *arena)
{
    struct parse_request request = {.path = pch_file(arena, folder, pch->key, ".h"),
                                    .flags = &pch->flags,
                                    .pch_path = parent ? parent->path : NULL,
                                    .makes_pch = true};
    struct parsed parsed;
    struct clashes clashes = {.macros = parent};
    if (parent)
        add_likely_clashes(&clashes, parent);
    bool ok = parse_cleanly(parser, &request, pch->headers, &clashes, &parsed, arena);
    strmap_free(&clashes.names);
    if (!ok)
        return false;

    extract_parts(
        &parser->extractor,
        &(struct extract_request){&parsed.reading, &pch->flags, parent, .skips_main = true},
        delivery, arena);
    struct probes probes = {0};
    probe_inclusions(&probes, &parser->probed, &parsed.reading, &pch->flags);
    probes_deliver(&probes, delivery, arena);
    depend_on_parents(parent, &delivery->outcome, arena);

    struct pch_manifest manifest = {.key = pch->key,
                                    .probes_id = delivery->probes_id,
                                    .parent = parent,
                                    .flags = pch->flags,
                                    .first = manifest_size(parent)};
    ok = save(parser, &parsed, &manifest, folder, arena);
    parsed_free(&parsed);
    return ok;
}
