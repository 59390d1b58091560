#include "indexer/pch/check.h"

#include <string.h>

#include "base/file.h"
#include "indexer/extract/rows.h"
#include "indexer/flags.h"
#include "indexer/mentions.h"

struct header_state {
    bool is_included;
    const char *changed_by; /* a macro or header that it would have seen, if included from now on */
};

struct replay {
    const struct pch_manifest *pch;
    const struct project *project;
    struct unit *unit;
    struct header_state *states;
    mention_vec mentions;
    const char *objection;
    uint32_t first_at_fault;
    struct arena *arena;
};

static bool is_same_header(const struct pch_header *header, const char *real, const char *name,
                           struct arena *arena)
{
    const char *folder = header->folder ? path_real(arena, path_folder(arena, name)) : NULL;
    return strcmp(real, header->location) == 0 && (!folder || strcmp(folder, header->folder) == 0);
}

const char *check_folders(const struct pch_manifest *pch, const string_vec *flags,
                          struct probes *probes, struct strmap *probed, struct arena *arena)
{
    string_vec own = search_folders(flags, true, arena);
    for (; pch; pch = pch->parent) {
        string_vec shared = search_folders(&pch->flags, true, arena);
        size_t next = 0;
        VEC_EACH (folder, &own) {
            if (next < shared.count && strcmp(*folder, shared.items[next]) == 0) {
                next++;
                continue;
            }
            VEC_EACH (lookup, &pch->lookups) {
                const struct pch_header *header = manifest_header(pch, lookup->header);
                bool is_found_earlier = false;
                for (size_t i = 0; i < next && !is_found_earlier; i++)
                    is_found_earlier = path_below(shared.items[i], header->location);
                const char *real =
                    is_found_earlier ? NULL : probe(probes, probed, *folder, lookup->name);
                if (real &&
                    !is_same_header(header, real, path_join(arena, *folder, lookup->name), arena))
                    return arena_printf(arena, "%s has another %s", *folder, lookup->name);
            }
        }
    }
    return NULL;
}

static const char *location_of(const struct replay *replay, uint32_t number)
{
    return manifest_header(replay->pch, number)->location;
}

/* A header without a guard may stand at several levels. */
static bool is_read(const struct replay *replay, uint32_t number)
{
    if (replay->states[number].is_included)
        return true;
    const char *location = location_of(replay, number);
    for (const struct pch_manifest *level = replay->pch; level; level = level->parent)
        if (manifest_find(level, location, &number) && replay->states[number].is_included)
            return true;
    return false;
}

static void object(struct replay *replay, uint32_t number, const char *how, const char *what)
{
    if (replay->objection && replay->first_at_fault <= number)
        return;
    replay->first_at_fault = number;
    replay->objection =
        arena_printf(replay->arena, "%s %s %s", location_of(replay, number), how, what);
}

static void include(struct replay *replay, uint32_t number)
{
    struct header_state *state = &replay->states[number];
    const struct pch_header *header = manifest_header(replay->pch, number);
    if (state->is_included)
        return;
    state->is_included = true;
    if (state->changed_by)
        object(replay, number, "would have seen", state->changed_by);
    if (header->is_unusable)
        object(replay, number, "depends on", "a macro or a link of its includer");

    VEC_EACH (included, &header->includes)
        include(replay, *included);
    VEC_EACH (later, &header->precedes)
        replay->states[*later].changed_by = header->location;
}

/* Headers include each other in cycles, so needs are judged once an #include is complete. */
static void check_needs(struct replay *replay, bool *is_checked)
{
    for (uint32_t number = 0; number < manifest_size(replay->pch); number++) {
        if (!replay->states[number].is_included || is_checked[number])
            continue;
        is_checked[number] = true;
        VEC_EACH (needed, &manifest_header(replay->pch, number)->needs)
            if (!is_read(replay, *needed))
                object(replay, number, "used a macro of", location_of(replay, *needed));
    }
}

/* A header may give a default for an includer's macro, but not replace it. */
static void define(struct replay *replay, const char *name, size_t length, bool is_includers)
{
    manifest_mentions(replay->pch, name_hash(name, length), &replay->mentions);
    VEC_EACH (mention, &replay->mentions)
        if (!is_includers || (!(mention->flags & MENTION_FOUND_UNDEFINED) &&
                              manifest_header(replay->pch, mention->header)->overrides.count))
            replay->states[mention->header].changed_by = name;
}

static void define_flags(struct replay *replay, const string_vec *flags)
{
    VEC_EACH (flag, flags) {
        size_t length = flag_macro_length(*flag);
        if (!length || flag_sets_any_of(*flag, &replay->project->includer_macros))
            continue;
        /* A later level may have the flag; its own headers then saw it. */
        const struct pch_manifest *level = replay->pch;
        while (level && has_flag(&level->flags, *flag))
            level = level->parent;
        manifest_mentions(level, name_hash(*flag + 2, length), &replay->mentions);
        VEC_EACH (mention, &replay->mentions)
            replay->states[mention->header].changed_by = *flag;
    }
}

static bool has_content(const struct file_reading *file)
{
    VEC_EACH (event, &file->events)
        if ((*event)->kind == EVENT_DEFINE)
            return true;
    return file->declarations.count;
}

static void replay_event(struct replay *replay, const struct event *event, bool *is_checked)
{
    const string_vec *includer_macros = &replay->project->includer_macros;
    uint32_t number;
    if (event->kind == EVENT_DEFINE) {
        const char *name = unit_symbol_of(replay->unit, event->definition)->name;
        if (!event->place.file->is_system)
            define(replay, name, strlen(name), is_includer_macro(includer_macros, name));
    } else if (event->kind == EVENT_USE) {
        const struct unit_symbol *macro = event->use->macro;
        if (macro->home && manifest_find(replay->pch, macro->home->location, &number) &&
            !is_read(replay, number) && !event->place.file->is_system &&
            (!is_includer_macro(includer_macros, macro->name) ||
             is_tested_only(replay->unit, event)))
            object(replay, number, "came too early with", macro->name);
    } else {
        const struct unit_file *file = event->inclusion->file;
        if (!file || !manifest_find(replay->pch, file->location, &number) ||
            replay->states[number].is_included)
            return;
        if (is_linked_otherwise(manifest_header(replay->pch, number), replay->unit,
                                event->inclusion->found_as))
            object(replay, number, "was not read as", event->inclusion->found_as);
        include(replay, number);
        check_needs(replay, is_checked);
        if (file->reading && has_content(file->reading) && !file->is_system)
            object(replay, number, "has no guard, and was read", "once too often");
    }
}

static void conclude(struct replay *replay, struct outcome *outcome, struct map *borrowed)
{
    for (uint32_t number = 0; number < manifest_size(replay->pch); number++) {
        const struct pch_header *header = manifest_header(replay->pch, number);
        if (replay->states[number].is_included) {
            VEC_PUSH_IN(replay->arena, &outcome->parts, header->part_id);
            continue;
        }
        if (!is_read(replay, number))
            map_add(borrowed, (uintptr_t)header->location);
        VEC_EACH (overridden, &header->overrides)
            if (replay->states[*overridden].is_included)
                object(replay, number, "redefines a macro of", location_of(replay, *overridden));
    }
    for (const struct pch_manifest *level = replay->pch; level; level = level->parent)
        VEC_PUSH_IN(replay->arena, &outcome->probes, level->probes_id);
}

const char *check_macros(const struct pch_manifest **chain, const struct project *project,
                         const struct reading *reading, const string_vec *flags,
                         struct outcome *outcome, struct map *borrowed, struct arena *arena)
{
    const struct pch_manifest *pch = *chain;
    outcome->pch = pch->key;
    struct replay replay = {.pch = pch,
                            .project = project,
                            .unit = reading->unit,
                            .states = ARENA_ARRAY(arena, struct header_state, manifest_size(pch)),
                            .arena = arena};
    bool *is_checked = ARENA_ARRAY(arena, bool, manifest_size(pch));
    define_flags(&replay, flags);
    for (const struct pch_manifest *level = pch; level; level = level->parent)
        VEC_EACH (forced, &level->forced)
            include(&replay, *forced);
    VEC_EACH (event, &reading->events)
        replay_event(&replay, *event, is_checked);
    conclude(&replay, outcome, borrowed);
    VEC_FREE(&replay.mentions);
    while (replay.objection && (*chain)->first > replay.first_at_fault)
        *chain = (*chain)->parent;
    return replay.objection;
}
