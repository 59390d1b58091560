/* What a unit with errors found in a header may be wrong, so it only fills the gaps that the sound
 * units leave: the symbols that none of them defines there, and the lines that all of them skip. */
#include "indexer/publish/files.h"

struct salvage {
    struct part *sound;
    const struct part *failed;
    struct map gained; /* symbols that only `failed` defines */
    struct arena *arena;
};

static void take_symbol(struct salvage *salvage, symbol_id id)
{
    for (const struct part_symbol *symbol; (symbol = part_symbol(salvage->failed, id));
         id = symbol->owner_id)
        VEC_PUSH_IN(salvage->arena, &salvage->sound->symbols, *symbol);
}

static void take_definitions(struct salvage *salvage)
{
    struct map defined = {0};
    VEC_EACH (def, &salvage->sound->defs)
        map_entry(&defined, def->symbol)->number |= def->kind != KIND_PROTOTYPE;
    VEC_EACH (def, &salvage->failed->defs) {
        const struct map_entry *known = map_find(&defined, def->symbol);
        bool is_gained = !known || (!known->number && def->kind != KIND_PROTOTYPE);
        if (is_gained)
            map_add(&salvage->gained, def->symbol);
        if (is_gained || part_is_inactive(salvage->sound, def->pos.line)) {
            VEC_PUSH_IN(salvage->arena, &salvage->sound->defs, *def);
            take_symbol(salvage, def->symbol);
        }
    }
    map_free(&defined);
}

void salvage_part(struct part *sound, const struct part *failed, struct arena *arena)
{
    struct salvage salvage = {sound, failed, .arena = arena};
    take_definitions(&salvage);
    VEC_EACH (ref, &failed->refs) {
        if (part_is_inactive(sound, ref->pos.line) || map_find(&salvage.gained, ref->function)) {
            VEC_PUSH_IN(arena, &sound->refs, *ref);
            take_symbol(&salvage, ref->symbol);
        }
    }
    VEC_EACH (ir, &failed->irs)
        if (map_find(&salvage.gained, ir->symbol))
            VEC_PUSH_IN(arena, &sound->irs, *ir);
    VEC_EACH (span, &failed->spans)
        if (map_find(&salvage.gained, span->function) || part_is_inactive(sound, span->start.line))
            VEC_PUSH_IN(arena, &sound->spans, *span);
    VEC_EACH (use, &failed->locals)
        if (part_is_inactive(sound, use->line))
            VEC_PUSH_IN(arena, &sound->locals, *use);
    VEC_EACH (inclusion, &failed->inclusions)
        if (part_is_inactive(sound, inclusion->line))
            VEC_PUSH_IN(arena, &sound->inclusions, *inclusion);
    map_free(&salvage.gained);
    part_tidy(sound);
}
