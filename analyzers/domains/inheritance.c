#include "analyzers/domains/inheritance.h"

#include "base/hash.h"

static bool is_fixed(const struct place *place)
{
    return place->root == PLACE_NAMED || (place->root == PLACE_GLOBAL && !place->load_count);
}

static bool is_at(const struct source *source, const struct place *place,
                  const struct lock *release)
{
    return (place && place_equal(place, &release->place)) ||
           (is_fixed(&release->place) && place_equal(&source->lock->place, &release->place));
}

/* True if the release is known to be that of another lock which the function inherits. */
static bool is_accounted_for(const struct heir *heir, const struct lock *release)
{
    VEC_EACH (certain, &heir->certain)
        if (!certain->is_class_only && is_at(certain->source, &certain->place, release))
            return true;
    return false;
}

static enum release_effect effect_of(const struct heir *heir, const struct lock *release,
                                     const struct source *source, const struct place *place)
{
    const struct lock *lock = source->lock;

    if (is_at(source, place, release))
        return RELEASED;
    if (release->kind != lock->kind || release->place.root == PLACE_NAMED ||
        lock->place.root == PLACE_NAMED || (is_fixed(&release->place) && source->is_one_object) ||
        lock_classes_differ(release, lock) || is_accounted_for(heir, release))
        return STILL_HELD;
    return lock_same_class(release, lock) ? RELEASED : PERHAPS_RELEASED;
}

enum release_effect release_effect(const struct heir *heir, const struct site_locks *site,
                                   const struct source *source, const struct place *place)
{
    enum release_effect most = STILL_HELD;

    if (!source->lock)
        return (source->kind == IN_SLEEPING_STATE && site->is_running) ||
                       (source->kind == IN_ATOMIC_CONTEXT && site->is_outside_interrupts)
                   ? RELEASED
                   : STILL_HELD;
    VEC_EACH (use, &site->released) {
        enum release_effect effect = effect_of(heir, &use->lock->lock, source, place);

        if (effect == RELEASED && !use->is_certain)
            effect = PERHAPS_RELEASED;
        most = effect > most ? effect : most;
    }
    return most;
}

static struct source *intern(struct inheritance *inheritance, const struct function *function,
                             struct source source)
{
    uint64_t hash = hash_number(hash_string(hash_string(source.identity, source.key), source.class),
                                (uint64_t)function->tree_id);
    struct map_entry *entry = map_entry(&inheritance->source_of_key, hash);

    if (!entry->value) {
        source.id = (uint32_t)hash;
        source.class_hash = hash_string(0, source.class);
        entry->value = arena_copy(&inheritance->arena, &source, sizeof source);
        VEC_PUSH_IN(&inheritance->arena, &inheritance->sources, entry->value);
    }
    return entry->value;
}

struct source *source_of_lock(struct inheritance *inheritance, const struct function *function,
                              const struct named_lock *named)
{
    const struct lock *lock = &named->lock;
    const struct place *place = &lock->place;
    struct source source = {HELD_SOMETIMES,
                            named->key,
                            named->class,
                            lock,
                            .is_atomic = makes_atomic(function, lock),
                            .is_one_object = is_fixed(place)};

    source.identity = source.is_one_object
                          ? hash_number((uint64_t)place->id, (uint64_t)place->offsets[0])
                          : hash_string(lock->kind, *named->class ? named->class : named->key);
    return intern(inheritance, function, source);
}

struct source *source_of_context(struct inheritance *inheritance, const struct function *function,
                                 enum circumstance_kind kind, const char *key)
{
    return intern(
        inheritance, function,
        (struct source){kind, key, "", .is_atomic = kind == IN_ATOMIC_CONTEXT, .identity = kind});
}

void inheritance_update(struct program *program, const function_list *order)
{
    struct inheritance inheritance = {program};

    inheritance.heirs = ARENA_ARRAY(&inheritance.arena, struct heir, program->functions.count);
    VEC_EACH (function, &program->functions)
        if (function->state->memo.locks.length)
            inheritance.heirs[function->index].locks =
                site_locks_decode(program, function->state->memo.locks, &inheritance.arena);
    find_certain_locks(&inheritance, order);
    find_reaches(&inheritance);
    store_inheritance(&inheritance);
    store_lock_order(&inheritance);
    map_free(&inheritance.source_of_key);
    arena_free(&inheritance.arena);
}
