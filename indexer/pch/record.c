/* Records how the headers of a precompiled header bore on each other, so that check.c can tell
 * whether a unit that includes fewer of them, or in another order, would have seen the same. */
#include <string.h>

#include "indexer/extract/rows.h"
#include "indexer/pch/build.h"
#include "indexer/probes.h"

struct open_file {
    const struct unit_file *file;
    const struct mentions *mentions;
    size_t next_test;
    struct map flags; /* by name */
    bool is_done;
};

struct recorder {
    struct pch_manifest *manifest;
    struct extractor *extractor;
    struct unit *unit;
    struct arena *arena;
    struct map linked; /* pairs that are in some list already */
    struct map files, defined;
};

static int64_t hash_of(const struct unit_symbol *macro)
{
    return name_hash(macro->name, strlen(macro->name));
}

static void link_to(struct recorder *recorder, header_vec *list, uint32_t number)
{
    if (map_add(&recorder->linked, (uint64_t)(uintptr_t)list << 16 ^ number))
        VEC_PUSH_IN(recorder->arena, list, number);
}

/* The system's headers test each other's macros all the time, and are written for any order. */
static void depend(struct recorder *recorder, const struct pch_header *header, header_vec *list,
                   uint32_t number)
{
    if (!header->is_system || !manifest_header(recorder->manifest, number)->is_system)
        link_to(recorder, list, number);
}

static bool number_of(const struct recorder *recorder, const struct unit_file *file,
                      uint32_t *number)
{
    return file && manifest_find(recorder->manifest, file->location, number);
}

static void add_headers(struct recorder *recorder, const struct reading *reading)
{
    struct pch_manifest *manifest = recorder->manifest;
    VEC_EACH (each, &reading->files) {
        const struct unit_file *file = *each;
        if (file->is_main)
            continue;
        struct pch_header header = {.location = file->location,
                                    .part_id = file->reading->part_id,
                                    .is_system = file->is_system};
        if (looks_beside_itself(file))
            header.folder = folder_of_name(recorder->unit, file->name);
        /* One without a guard was read by a parent too. */
        uint32_t earlier;
        if (number_of(recorder, file, &earlier))
            VEC_PUSH_IN(recorder->arena, &header.includes, earlier);
        map_entry(&manifest->numbers, (uintptr_t)file->location)->number = manifest_size(manifest);
        VEC_PUSH_IN(recorder->arena, &manifest->headers, header);
    }
}

static struct open_file *open_file(struct recorder *recorder, const struct unit_file *file)
{
    struct open_file *open = ARENA_NEW(recorder->arena, struct open_file);
    open->file = file;
    open->mentions = mentions_of(&recorder->extractor->mentions, file->reading->content, file->text,
                                 file->length);
    map_put(&recorder->files, (uintptr_t)file, open);
    return open;
}

static bool is_defined(const struct recorder *recorder, int64_t name)
{
    return map_find(&recorder->defined, name) ||
           manifest_has(recorder->manifest->parent, name, MENTION_KEEPS_DEFINED);
}

/* The preprocessor leaves no trace of a test that fails, so those are found in the text. */
static void pass_tests(struct recorder *recorder, struct open_file *open, uint32_t offset)
{
    const struct part lines = {.inactive = open->file->reading->inactive};
    for (; open->next_test < open->mentions->tested.count; open->next_test++) {
        const struct tested_name *test = &open->mentions->tested.items[open->next_test];
        if (test->offset >= offset)
            break;
        if (!part_is_inactive(&lines, test->line) && !is_defined(recorder, test->name))
            map_entry(&open->flags, test->name)->number |= MENTION_FOUND_UNDEFINED;
    }
}

static void flag_mentions(struct recorder *recorder, const struct reading *reading)
{
    VEC(struct open_file *) stack = {0};
    VEC_EACH (each, &reading->events) {
        const struct event *event = *each;
        struct open_file *open = map_get(&recorder->files, (uintptr_t)event->place.file);
        while (stack.count && VEC_LAST(&stack) != open && (!open || !open->is_done)) {
            pass_tests(recorder, VEC_LAST(&stack), UINT32_MAX);
            stack.items[--stack.count]->is_done = true;
        }
        if (open)
            pass_tests(recorder, open, event->place.offset);

        if (event->kind == EVENT_DEFINE && open) {
            int64_t name = hash_of(unit_symbol_of(recorder->unit, event->definition));
            map_add(&recorder->defined, name);
            bool is_kept = !VEC_SEARCH(&open->mentions->undefined, &name, compare_ids);
            map_entry(&open->flags, name)->number |=
                MENTION_DEFINES | (is_kept ? MENTION_KEEPS_DEFINED : 0);
        } else if (event->kind == EVENT_INCLUDE) {
            const struct unit_file *file = event->inclusion->file;
            if (file && file->reading && file->reading->entries &&
                !map_find(&recorder->files, (uintptr_t)file))
                VEC_PUSH(&stack, open_file(recorder, file));
        }
    }
    VEC_EACH (open, &stack)
        pass_tests(recorder, *open, UINT32_MAX);
    VEC_FREE(&stack);
}

static void add_mentions(struct recorder *recorder, const struct unit_file *file, uint32_t number)
{
    struct open_file *open = map_get(&recorder->files, (uintptr_t)file);
    if (!open)
        open = open_file(recorder, file);
    VEC_EACH (name, &open->mentions->names) {
        const struct map_entry *entry = map_find(&open->flags, *name);
        VEC_PUSH_IN(recorder->arena, &recorder->manifest->mentions,
                    (struct pch_mention){*name, number, entry ? entry->number : 0});
    }
    map_free(&open->flags);
}

static int compare_mentions(const void *left, const void *right)
{
    const struct pch_mention *a = left, *b = right;
    return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->header, b->header);
}

static bool is_includers(const struct recorder *recorder, const struct unit_symbol *macro)
{
    return is_includer_macro(&recorder->extractor->project->includer_macros, macro->name);
}

/* Whether the headers that name a macro define it in one way only, so that any of them will do. */
static bool has_one_definition(struct recorder *recorder, const struct unit_symbol *macro,
                               const mention_vec *found)
{
    uint64_t definition = 0;
    VEC_EACH (mention, found) {
        const char *location = manifest_header(recorder->manifest, mention->header)->location;
        const struct strbuf *text = &source_text_of(recorder->unit->texts, location)->text;
        if (!defines_alike(strbuf_text(text), text->length, macro->name, &definition))
            return false;
    }
    return definition && !is_includers(recorder, macro);
}

static void record_definition(struct recorder *recorder, struct pch_header *header, uint32_t number,
                              const struct unit_symbol *macro, mention_vec *found)
{
    if (!macro->name[strspn(macro->name, "abcdefghijklmnopqrstuvwxyz")])
        VEC_PUSH_IN(recorder->arena, &recorder->manifest->plain_macros, macro->name);
    manifest_mentions(recorder->manifest, hash_of(macro), found);
    VEC_EACH (mention, found) {
        if (manifest_header(recorder->manifest, mention->header)->location == header->location)
            continue;
        if (mention->flags & MENTION_FOUND_UNDEFINED && !is_includers(recorder, macro))
            depend(recorder, header, &header->precedes, mention->header);
        if (mention->flags & MENTION_KEEPS_DEFINED && mention->header < number &&
            !has_one_definition(recorder, macro, found))
            depend(recorder, header, &header->overrides, mention->header);
    }
}

static void record_events(struct recorder *recorder, const struct unit_file *file, uint32_t number)
{
    struct pch_manifest *manifest = recorder->manifest;
    struct pch_header *header = &manifest->headers.items[number - manifest->first];
    mention_vec found = {0};
    VEC_EACH (each, &file->reading->events) {
        const struct event *event = *each;
        uint32_t other;
        if (event->kind == EVENT_DEFINE) {
            record_definition(recorder, header, number,
                              unit_symbol_of(recorder->unit, event->definition), &found);
        } else if (event->kind == EVENT_INCLUDE) {
            if (!number_of(recorder, event->inclusion->file, &other))
                continue;
            link_to(recorder, &header->includes, other);
            header->is_unusable |= is_linked_otherwise(manifest_header(manifest, other),
                                                       recorder->unit, event->inclusion->found_as);
        } else if (number_of(recorder, event->use->macro->home, &other) && other != number) {
            bool is_own = is_includers(recorder, event->use->macro);
            if (is_own && !is_tested_only(recorder->unit, event))
                continue;
            depend(recorder, header, &header->needs, other);
            header->is_unusable |= is_own && !header->includes.count;
        }
    }
    VEC_FREE(&found);
}

static void record_lookups(struct recorder *recorder, const struct reading *reading)
{
    struct pch_manifest *manifest = recorder->manifest;
    struct strmap names = {0};
    VEC_EACH (each, &reading->events) {
        const struct event *event = *each;
        uint32_t number;
        if (event->kind != EVENT_INCLUDE || !number_of(recorder, event->inclusion->file, &number))
            continue;
        if (!event->place.file)
            VEC_PUSH_IN(recorder->arena, &manifest->forced, number);
        else if (event->inclusion->name[0] != '/' && strmap_add(&names, event->inclusion->name))
            VEC_PUSH_IN(recorder->arena, &manifest->lookups,
                        (struct pch_lookup){event->inclusion->name, number});
    }
    strmap_free(&names);
}

void record_headers(struct pch_manifest *manifest, struct extractor *extractor,
                    const struct reading *reading)
{
    struct recorder recorder = {manifest, extractor, reading->unit, &reading->unit->arena};
    add_headers(&recorder, reading);
    flag_mentions(&recorder, reading);
    uint32_t number;
    VEC_EACH (file, &reading->files)
        if (number_of(&recorder, *file, &number))
            add_mentions(&recorder, *file, number);
    VEC_SORT(&manifest->mentions, compare_mentions);
    VEC_EACH (file, &reading->files)
        if (number_of(&recorder, *file, &number))
            record_events(&recorder, *file, number);
    record_lookups(&recorder, reading);
    map_free(&recorder.linked);
    map_free(&recorder.files);
    map_free(&recorder.defined);
}
