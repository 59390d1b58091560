/* Where each lock can be held and each context can prevail: a breadth-first search for each source,
 * so that the chain which explains it is the shortest. */
#include <string.h>

#include "analyzers/domains/inheritance.h"
#include "analyzers/graph/call_graph.h"
#include "analyzers/graph/receivers.h"

/* A function that so many locks reach learns of no further ones, which bounds the cost. */
enum {
    MAX_REACHES = 512
};

static void add_seed(struct inheritance *inheritance, struct source *source, struct seed seed)
{
    seed.source = source;
    VEC_PUSH_IN(&inheritance->arena, &source->seeds, seed);
}

static void seed_entry(struct inheritance *inheritance, struct function *function,
                       const struct entry *entry)
{
    const struct seed seed = {.function = function, .entry = entry};

    if (entry->context >= CONTEXT_SOFTIRQ) {
        const char *key = arena_printf(
            &inheritance->arena, "%s (%s%s%s)", api_context_names[entry->context], entry->through,
            entry->queue_choice ? ", " : "", entry->queue_choice ? entry->queue_choice : "");

        add_seed(inheritance, source_of_context(inheritance, function, IN_ATOMIC_CONTEXT, key),
                 seed);
    }
    if (entry->receives)
        add_seed(inheritance,
                 source_of_context(inheritance, function, IN_RECEIVE_PATH, entry->through), seed);
}

static void seed_edge(struct inheritance *inheritance, const struct edge *edge,
                      const struct function *callee)
{
    const struct function *caller = edge->caller;
    const struct site_locks *site =
        site_locks_find(&inheritance->heirs[caller->index].locks, edge->site);
    struct seed seed = {.function = callee, .edge = edge};

    if (site->is_unreached || !callee->has_sites)
        return;
    if (edge->receive_entry)
        add_seed(
            inheritance,
            source_of_context(inheritance, caller, IN_RECEIVE_PATH,
                              arena_printf(&inheritance->arena, "%s.%s", edge->receive_entry->owner,
                                           edge->receive_entry->member)),
            seed);
    VEC_EACH (use, &site->held) {
        seed.start_line = use->lock->lock.pos.line;
        add_seed(inheritance, source_of_lock(inheritance, caller, use->lock), seed);
    }
    seed.start_line = site->not_running_line;
    if (seed.start_line)
        add_seed(inheritance, source_of_context(inheritance, caller, IN_SLEEPING_STATE, ""), seed);
}

const struct certain_lock *certain_lock_of(const struct heir *heir, const struct source *source)
{
    VEC_EACH (lock, &heir->certain)
        if (lock->source == source)
            return lock;
    return NULL;
}

static bool is_certain_in(const struct heir *heir, const struct source *source)
{
    VEC_EACH (lock, &heir->certain)
        if (lock->source->identity == source->identity)
            return true;
    return false;
}

static bool ties_to_caller(const struct heir *heir, const struct edge *edge)
{
    return edge->from_param && !heir->ends_something;
}

static bool is_shared_dispatch(const struct heir *heir, const struct edge *edge)
{
    return edge->is_per_object || ties_to_caller(heir, edge);
}

static bool is_handed_down(const struct inheritance *inheritance, const struct arrival *reach,
                           const struct edge *edge)
{
    const struct heir *heir = &inheritance->heirs[edge->caller->index];
    const struct source *source = seed_of(reach)->source;

    /* What only some callers of a shared dispatch site hold belongs to other callbacks. */
    if (is_shared_dispatch(heir, edge) && !is_certain_in(heir, source) &&
        (source->lock || reach->edge))
        return false;
    if (!heir->ends_something)
        return true;
    const struct site_locks *site = site_locks_find(&heir->locks, edge->site);
    const struct certain_lock *certain = certain_lock_of(heir, source);

    return !site->is_unreached &&
           release_effect(heir, site, source, certain ? &certain->place : NULL) != RELEASED;
}

static bool has_room(const struct inheritance *inheritance, const struct function *function,
                     const struct source *source)
{
    const struct heir *heir = &inheritance->heirs[function->index];

    return function->has_sites &&
           (heir->reach_count < MAX_REACHES || !source->lock || certain_lock_of(heir, source));
}

/* A callback that is passed to an iterator inherits from the calls that pass it, and no others. */
static bool passes(struct propagation *search, const struct arrival *from, const struct edge *edge)
{
    const struct inheritance *inheritance = search->context;
    const struct source *source = seed_of(from)->source;

    if (!edge->passes_context || !inheritance->heirs[edge->caller->index].is_entered ||
        !is_handed_down(inheritance, from, edge))
        return false;
    VEC_EACH (dispatch, &inheritance->heirs[edge->callee->index].dispatches)
        if (may_pass_callee(edge, *dispatch) && has_room(inheritance, (*dispatch)->callee, source))
            propagation_pass(search, from, edge, (*dispatch)->callee);
    return has_room(inheritance, edge->callee, source);
}

static void spread(struct propagation *search, const struct source *source, arrival_vec *all)
{
    const struct inheritance *inheritance = search->context;

    propagation_restart(search);
    VEC_EACH (seed, &source->seeds)
        if (has_room(inheritance, seed->function, source))
            propagation_seed(
                search, (struct arrival){
                            seed->function, seed->edge, .origin = seed, .depth = seed->edge != NULL,
                            .receiver = seed->edge ? receiver_in(seed->edge->caller, NULL) : NULL});
    propagate(search);
    VEC_EACH (arrival, &search->arrivals) {
        inheritance->heirs[(*arrival)->function->index].reach_count += (*arrival)->is_first;
        VEC_PUSH(all, *arrival);
    }
}

static void find_dispatches(struct inheritance *inheritance, const struct function *function)
{
    struct heir *heir = &inheritance->heirs[function->index];

    VEC_EACH (site, &heir->locks.sites)
        heir->ends_something |= site->is_unreached || site_ends_something(site);
    VEC_EACH (edge, &function->calls)
        if (edge->passes_context && ties_to_caller(heir, edge))
            VEC_PUSH_IN(&inheritance->arena, &heir->dispatches, edge);
}

static void find_seeds(struct inheritance *inheritance, struct function *function)
{
    VEC_EACH (entry, &function->entries)
        seed_entry(inheritance, function, entry);
    VEC_EACH (edge, &function->calls) {
        if (!edge->passes_context || !receiver_allows(receiver_in(function, NULL), edge))
            continue;
        seed_edge(inheritance, edge, edge->callee);
        VEC_EACH (dispatch, &inheritance->heirs[edge->callee->index].dispatches)
            if (may_pass_callee(edge, *dispatch))
                seed_edge(inheritance, edge, (*dispatch)->callee);
    }
}

/* A counting sort by depth, which keeps the order of the sources. */
static void hand_out(struct inheritance *inheritance, const arrival_vec *all)
{
    uint32_t deepest = 0;

    VEC_EACH (arrival, all)
        deepest = (*arrival)->depth > deepest ? (*arrival)->depth : deepest;
    size_t *starts = xcalloc(deepest + 2, sizeof *starts);
    const struct arrival **sorted =
        (const struct arrival **)xcalloc(all->count + 1, sizeof(void *));

    VEC_EACH (arrival, all)
        starts[(*arrival)->depth + 1]++;
    for (size_t depth = 1; depth <= deepest; depth++)
        starts[depth] += starts[depth - 1];
    VEC_EACH (arrival, all)
        sorted[starts[(*arrival)->depth]++] = *arrival;
    for (size_t i = 0; i < all->count; i++)
        VEC_PUSH_IN(&inheritance->arena, &inheritance->heirs[sorted[i]->function->index].reaches,
                    sorted[i]);
    free(starts);
    free((void *)sorted);
}

static int compare_sources(const void *left, const void *right)
{
    const struct source *a = *(struct source *const *)left, *b = *(struct source *const *)right;
    int order = strcmp(a->key, b->key);

    return order ? order : COMPARE(a->id, b->id);
}

void find_reaches(struct inheritance *inheritance)
{
    const function_vec *functions = &inheritance->program->functions;
    struct propagation search = {inheritance->program, TO_CALLEES, inheritance, passes,
                                 .arena = &inheritance->arena};
    arrival_vec all = {0};

    VEC_EACH (function, functions)
        if (function->is_used && function->has_sites)
            find_dispatches(inheritance, function);
    VEC_EACH (function, functions)
        if (inheritance->heirs[function->index].is_entered && function->has_sites)
            find_seeds(inheritance, function);
    VEC_SORT(&inheritance->sources, compare_sources);
    VEC_EACH (source, &inheritance->sources)
        spread(&search, *source, &all);
    hand_out(inheritance, &all);
    propagation_free(&search);
    VEC_FREE(&all);
}
