/* A header's meaning in a unit: a hash that is equal where extracting it would give the same part.
 *
 * It covers the text, the lines that were skipped, the files that it included, the definition
 * behind each macro that it used, and the unit's own macros so far, if any header names them.
 * What a header's names stand for depends on all that was read before its end, so that counts too.
 */
#include <string.h>

#include "base/hash.h"
#include "indexer/extract/extract.h"
#include "indexer/extract/rows.h"
#include "indexer/flags.h"
#include "indexer/pch/manifest.h"

struct own_macro {
    const char *name;
    size_t name_length, length; /* the latter with its parameters and body */
};

struct prelude {
    VEC(struct own_macro) pending;
    uint64_t hash;
};

static bool any_header_mentions(struct extractor *extractor, const struct extract_request *request,
                                int64_t name)
{
    mention_vec precompiled = {0};
    manifest_mentions(request->pch, name, &precompiled);
    bool is_mentioned = precompiled.count;
    VEC_FREE(&precompiled);
    if (is_mentioned)
        return true;
    VEC_EACH (each, &request->reading->files) {
        const struct unit_file *file = *each;
        if (file->is_main)
            continue;
        const struct mentions *mentions =
            mentions_of(&extractor->mentions, file->reading->content, file->text, file->length);
        if (VEC_SEARCH(&mentions->names, &name, compare_ids))
            return true;
    }
    return false;
}

/* Most macros of a file follow its last #include, so they are looked up only when needed. */
static void settle(struct prelude *prelude, struct extractor *extractor,
                   const struct extract_request *request)
{
    VEC_EACH (macro, &prelude->pending)
        if (any_header_mentions(extractor, request, name_hash(macro->name, macro->name_length)))
            prelude->hash = hash_bytes(prelude->hash, macro->name, macro->length);
    prelude->pending.count = 0;
}

static void note_own_macro(struct prelude *prelude, const struct project *project,
                           struct unit *unit, const struct event *event)
{
    const char *name = unit_symbol_of(unit, event->definition)->name;
    size_t end = extent_of(unit, event->definition).end.offset;
    if (!is_includer_macro(&project->includer_macros, name) && end > event->place.offset)
        VEC_PUSH(&prelude->pending, (struct own_macro){unit->main->text + event->place.offset,
                                                       strlen(name), end - event->place.offset});
}

/* Returns the hash of the flags that are neither macros nor include folders. */
static uint64_t note_flags(struct prelude *prelude, const struct project *project,
                           const string_vec *flags)
{
    uint64_t hash = 0;
    VEC_EACH (flag, flags) {
        size_t length = flag_macro_length(*flag);
        if (length && !flag_sets_any_of(*flag, &project->includer_macros))
            VEC_PUSH(&prelude->pending, (struct own_macro){*flag + 2, length, strlen(*flag + 2)});
        else if (!length && !flag_include_folder(*flag))
            hash = hash_string(hash, *flag);
    }
    return hash;
}

static uint64_t hash_of_text(const struct unit_file *file, uint64_t seed)
{
    const struct file_reading *reading = file->reading;
    uint64_t hash = hash_number(hash_string(seed, file->location), reading->content);
    VEC_EACH (range, &reading->inactive)
        hash = hash_number(hash_number(hash, range->first), range->last);
    VEC_EACH (offset, &reading->error_offsets)
        hash = hash_number(hash, *offset);
    return hash_number(hash, reading->declarations.count);
}

static uint64_t hash_of_use(struct unit *unit, const struct macro_use *use)
{
    struct place defined = unit_place(unit, clang_getCursorLocation(use->definition));
    return hash_number(use->macro->id, defined.file ? defined.offset : 0);
}

static bool declares_before(struct unit *unit, struct place place)
{
    const struct file_reading *main = unit->main->reading;
    return main->declarations.count &&
           extent_of(unit, main->declarations.items[0]).start.offset < place.offset;
}

static uint64_t hash_precompiled(const struct pch_manifest *pch)
{
    uint64_t sum = 0;
    for (; pch; pch = pch->parent)
        sum += pch->stamp;
    return sum;
}

struct context {
    VEC(struct unit_file *) open;
    struct map entered;
    uint64_t sum; /* of the own meanings of the headers so far, in any order */
};

/* Ends the headers that are open above `file`. */
static void return_to(struct context *context, const struct unit_file *file)
{
    while (context->open.count && VEC_LAST(&context->open) != file) {
        uint64_t *meaning = &context->open.items[--context->open.count]->reading->meaning;
        *meaning = hash_number(*meaning, context->sum);
    }
}

static void add_contexts(const struct extract_request *request)
{
    struct unit *unit = request->reading->unit;
    struct context context = {.sum = hash_precompiled(request->pch)};
    bool counts_main = false;
    VEC_EACH (each, &request->reading->events) {
        const struct event *event = *each;
        return_to(&context, event->place.file);
        struct unit_file *header = event->kind == EVENT_INCLUDE ? event->inclusion->file : NULL;
        if (!header || header->is_main || !header->reading || !header->reading->entries)
            continue;
        if (!counts_main && event->place.file == unit->main &&
            declares_before(unit, event->place)) {
            counts_main = true;
            context.sum += unit->main->reading->meaning;
        }
        bool is_first = map_add(&context.entered, (uintptr_t)header);
        if (is_first)
            context.sum += header->reading->meaning;
        if (is_first || header->reading->entries > 1)
            VEC_PUSH(&context.open, header);
    }
    return_to(&context, NULL);
    VEC_FREE(&context.open);
    map_free(&context.entered);
}

void find_meanings(struct extractor *extractor, const struct extract_request *request)
{
    const struct project *project = extractor->project;
    struct unit *unit = request->reading->unit;
    struct prelude prelude = {0};
    uint64_t seed = hash_number(note_flags(&prelude, project, request->flags), request->has_errors);
    VEC_EACH (file, &request->reading->files)
        (*file)->reading->meaning = hash_of_text(*file, seed);

    VEC_EACH (each, &request->reading->events) {
        const struct event *event = *each;
        struct unit_file *file = event->place.file;
        if (!file)
            continue;
        uint64_t *meaning = &file->reading->meaning;
        if (file->is_main) {
            if (event->kind == EVENT_DEFINE)
                note_own_macro(&prelude, project, unit, event);
        } else if (event->kind == EVENT_INCLUDE && event->inclusion->file) {
            *meaning = hash_string(*meaning, event->inclusion->file->location);
        } else if (event->kind == EVENT_USE &&
                   !is_includer_macro(&project->includer_macros, event->use->macro->name)) {
            settle(&prelude, extractor, request);
            *meaning =
                hash_number(hash_number(*meaning, prelude.hash), hash_of_use(unit, event->use));
        }
    }
    VEC_FREE(&prelude.pending);
    add_contexts(request);
}
