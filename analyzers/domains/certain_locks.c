/* The locks that every caller holds. A function starts with those of the first call that reaches
 * it, and each further call can only take some away, so the worklist ends. */
#include "analyzers/domains/inheritance.h"
#include "analyzers/solve/summaries.h"

/* Fewer locks are still a true answer, and a deep chain of lockers stays linear. */
enum {
    MAX_CERTAIN = 32
};

struct handing {
    struct inheritance *inheritance;
    certain_vec at_site;
};

static struct place as_callee_sees(const struct place *place, struct blob arg_places)
{
    struct reader in = blob_reader(arg_places);
    struct place seen = {0};

    for (uint32_t param = 0; in.next < in.end && !in.damaged; param++) {
        struct place argument;

        place_decode(&in, &argument);
        if (place_into_callee(place, &argument, param, &seen))
            return seen;
    }
    return place->root == PLACE_GLOBAL || place->root == PLACE_NAMED ? *place : seen;
}

static void add_certain(struct handing *handing, struct certain_lock lock, struct blob arg_places)
{
    struct place own = lock.place;

    lock.place = as_callee_sees(&own, arg_places);
    if (lock.source->is_one_object && lock.place.root == PLACE_UNKNOWN)
        lock.place = as_callee_sees(&lock.source->lock->place, arg_places);
    VEC_EACH (other, &handing->at_site)
        if (other->source == lock.source &&
            (lock.source->is_one_object || other->place.root == PLACE_UNKNOWN))
            return;
    if (handing->at_site.count < MAX_CERTAIN)
        VEC_PUSH(&handing->at_site, lock);
}

/* Fills `at_site` with what is surely held at a call, in the callee's terms. */
static void gather(struct handing *handing, const struct edge *edge, const struct site_locks *site)
{
    const struct function *caller = edge->caller;
    const struct blob arg_places = edge->passes_arguments ? site->places : (struct blob){"", 0};
    const struct heir *heir = &handing->inheritance->heirs[caller->index];

    handing->at_site.count = 0;
    VEC_EACH (use, &site->held)
        if (use->is_certain)
            add_certain(
                handing,
                (struct certain_lock){source_of_lock(handing->inheritance, caller, use->lock),
                                      use->lock->lock.place},
                arg_places);
    VEC_EACH (lock, &heir->certain)
        if (release_effect(heir, site, lock->source, &lock->place) == STILL_HELD)
            add_certain(handing, *lock, arg_places);
}

enum likeness {
    UNLIKE,
    SAME_CLASS,
    SAME_LOCK,
    SAME_PLACE,
};

static enum likeness likeness(const struct certain_lock *a, const struct certain_lock *b)
{
    bool same_place = place_equal(&a->place, &b->place);
    bool has_name = a->source->is_one_object || a->source->lock->owner;

    if (!a->is_class_only && !b->is_class_only && a->source->identity == b->source->identity &&
        (has_name || same_place || a->source == b->source))
        return same_place ? SAME_PLACE : SAME_LOCK;
    return lock_same_class(a->source->lock, b->source->lock) ? SAME_CLASS : UNLIKE;
}

/* Keeps of `known` what has a partner in `other`, each partner once. True if that changes it. */
static bool meet(certain_vec *known, const certain_vec *other)
{
    enum likeness found[MAX_CERTAIN] = {UNLIKE};
    bool is_taken[MAX_CERTAIN] = {false}, changed = false;
    size_t kept = 0;

    for (enum likeness wanted = SAME_PLACE; wanted > UNLIKE; wanted--)
        for (size_t i = 0; i < known->count; i++)
            for (size_t j = 0; j < other->count && !found[i]; j++) {
                if (is_taken[j] || likeness(&known->items[i], &other->items[j]) != wanted)
                    continue;
                found[i] = wanted;
                is_taken[j] = true;
                changed |= other->items[j].is_assumed > known->items[i].is_assumed;
                known->items[i].is_assumed |= other->items[j].is_assumed;
            }
    for (size_t i = 0; i < known->count; i++) {
        struct certain_lock lock = known->items[i];

        changed |= !found[i] || (found[i] < SAME_PLACE && lock.place.root != PLACE_UNKNOWN) ||
                   (found[i] == SAME_CLASS && !lock.is_class_only);
        if (found[i] < SAME_PLACE)
            lock.place = (struct place){0};
        lock.is_class_only |= found[i] == SAME_CLASS;
        if (found[i])
            known->items[kept++] = lock;
    }
    known->count = kept;
    return changed;
}

/* True if that changes what the callee starts with. */
static bool hand_down(struct handing *handing, const struct function *callee)
{
    struct heir *heir = &handing->inheritance->heirs[callee->index];

    if (heir->is_entered)
        return meet(&heir->certain, &handing->at_site);
    VEC_EACH (lock, &handing->at_site) {
        VEC_PUSH_IN(&handing->inheritance->arena, &heir->certain, *lock);
        VEC_LAST(&heir->certain).is_assumed |= callee->is_open;
    }
    return heir->is_entered = true;
}

/* Code that we do not see may run a callback again after it has released a lock. */
static bool may_run_unlocked(const struct handing *handing, const struct edge *edge)
{
    return edge->kind == EDGE_CALLBACK && handing->at_site.count &&
           summary_releases_a_lock(summary_of(handing->inheritance->program, edge->callee));
}

static bool passes(struct propagation *propagation, const struct arrival *from,
                   const struct edge *edge)
{
    struct handing *handing = propagation->context;
    const struct function *caller = from->function;
    const struct heir *heirs = handing->inheritance->heirs, *callee = &heirs[edge->callee->index];

    if (!edge->passes_context || (callee->is_entered && !callee->certain.count))
        return false;
    const struct site_locks *site = site_locks_find(&heirs[caller->index].locks, edge->site);
    if (site->is_unreached)
        return false;
    gather(handing, edge, site);
    if (!caller->has_sites || caller->has_errors || may_run_unlocked(handing, edge))
        handing->at_site.count = 0;
    return hand_down(handing, edge->callee);
}

static void enter(struct propagation *propagation, const struct function *function)
{
    const struct handing *handing = propagation->context;

    handing->inheritance->heirs[function->index].is_entered = true;
    propagation_seed(propagation, (struct arrival){function});
}

static bool is_root(const struct function *function)
{
    VEC_EACH (caller, &function->callers)
        if ((*caller)->passes_context)
            return function->entries.count > 0;
    return true;
}

void find_certain_locks(struct inheritance *inheritance, const function_list *order)
{
    struct handing handing = {inheritance};
    struct propagation downwards = {
        inheritance->program,        TO_CALLEES, &handing, passes, .is_lattice = true,
        .arena = &inheritance->arena};

    VEC_EACH (function, order)
        if ((*function)->is_used && is_root(*function))
            enter(&downwards, *function);
    propagate(&downwards);
    /* What no call in the index reaches may still be called from outside it. */
    VEC_EACH (function, order)
        if ((*function)->is_used && (*function)->is_open &&
            !inheritance->heirs[(*function)->index].is_entered) {
            propagation_restart(&downwards);
            enter(&downwards, *function);
            propagate(&downwards);
        }
    propagation_free(&downwards);
    VEC_FREE(&handing.at_site);
}
