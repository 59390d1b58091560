/* Where each lock can be held and each context can prevail: a breadth-first search for each source,
 * so that the chain which explains it is the shortest. */
#include <string.h>

#include "analyzers/domains/inheritance.h"
#include "analyzers/graph/call_graph.h"

/* A function that so many locks reach learns of no further ones, which bounds the cost. */
enum {
    MAX_REACHES = 512
};

/* The search runs in every update, so what its inner loop reads lies close together. */
struct way {
    const struct edge *edge;
    uint32_t callee;
    bool can_stop;
};

struct tally {
    const struct source *last_source;
    uint32_t count;
    VEC(struct way) ways;
    VEC(const struct edge *) dispatches; /* its calls of functions that it is given */
};

struct arrival {
    struct reach *reach;
    uint32_t function, depth;
};

struct search {
    struct inheritance *inheritance;
    struct tally *tallies; /* by the functions' indexes */
    VEC(struct arrival) arrivals;
};

static void add_seed(struct inheritance *inheritance, struct source *source, struct seed seed)
{
    seed.reach.source = source;
    VEC_PUSH_IN(&inheritance->arena, &source->seeds, seed);
}

static void seed_entry(struct inheritance *inheritance, struct function *function,
                       const struct entry *entry)
{
    const struct seed seed = {{.entry = entry}, function->index};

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

static void seed_edge(struct inheritance *inheritance, const struct edge *edge, uint32_t callee)
{
    const struct function *caller = edge->caller;
    const struct site_locks *site =
        site_locks_find(&inheritance->heirs[caller->index].locks, edge->site);
    struct seed seed = {{.edge = edge, .depth = 1}, callee};

    if (site->is_unreached)
        return;
    if (edge->receiver)
        add_seed(inheritance,
                 source_of_context(inheritance, caller, IN_RECEIVE_PATH,
                                   arena_printf(&inheritance->arena, "%s.%s", edge->receiver->owner,
                                                edge->receiver->member)),
                 seed);
    VEC_EACH (use, &site->held) {
        seed.reach.start_line = use->lock->lock.pos.line;
        add_seed(inheritance, source_of_lock(inheritance, caller, use->lock), seed);
    }
    seed.reach.start_line = site->not_running_line;
    if (seed.reach.start_line)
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

static bool passes(const struct inheritance *inheritance, const struct reach *reach,
                   const struct edge *edge)
{
    const struct heir *heir = &inheritance->heirs[edge->caller->index];
    const struct source *source = reach->source;

    /* What only some callers of a shared dispatch site hold belongs to other callbacks. */
    if (is_shared_dispatch(heir, edge) && !is_certain_in(heir, source) &&
        (source->lock || !reach->entry))
        return false;
    if (!heir->ends_something)
        return true;
    const struct site_locks *site = site_locks_find(&heir->locks, edge->site);
    const struct certain_lock *certain = certain_lock_of(heir, source);

    return !site->is_unreached &&
           release_effect(heir, site, source, certain ? &certain->place : NULL) != RELEASED;
}

static void arrive(struct search *search, const struct reach *reach, uint32_t function)
{
    struct tally *tally = &search->tallies[function];
    const struct source *source = reach->source;

    if (tally->last_source == source ||
        (tally->count >= MAX_REACHES && source->lock &&
         !certain_lock_of(&search->inheritance->heirs[function], source)))
        return;
    tally->last_source = source;
    tally->count++;
    VEC_PUSH(&search->arrivals,
             (struct arrival){arena_copy(&search->inheritance->arena, reach, sizeof *reach),
                              function, reach->depth});
}

static void spread(struct search *search, const struct source *source)
{
    size_t next = search->arrivals.count;

    VEC_EACH (seed, &source->seeds)
        arrive(search, &seed->reach, seed->function);
    for (; next < search->arrivals.count; next++) {
        const struct arrival from = search->arrivals.items[next];

        VEC_EACH (way, &search->tallies[from.function].ways)
            if (search->tallies[way->callee].last_source != source &&
                (!way->can_stop || passes(search->inheritance, from.reach, way->edge)))
                arrive(search,
                       &(struct reach){source, .edge = way->edge, .above = from.reach,
                                       .depth = from.depth + 1},
                       way->callee);
    }
}

static void survey(struct search *search, const struct function *function)
{
    struct heir *heir = &search->inheritance->heirs[function->index];

    VEC_EACH (site, &heir->locks.sites)
        heir->ends_something |= site->is_unreached || site->is_running || site->released.count;
    VEC_EACH (edge, &function->calls)
        if (edge->passes_context && ties_to_caller(heir, edge))
            VEC_PUSH_IN(&search->inheritance->arena, &search->tallies[function->index].dispatches,
                        edge);
}

static void add_way(struct search *search, const struct edge *edge, const struct function *callee)
{
    struct inheritance *inheritance = search->inheritance;
    const struct heir *heir = &inheritance->heirs[edge->caller->index];

    if (!callee->has_sites)
        return;
    seed_edge(inheritance, edge, callee->index);
    VEC_PUSH_IN(
        &inheritance->arena, &search->tallies[edge->caller->index].ways,
        (struct way){edge, callee->index, heir->ends_something || is_shared_dispatch(heir, edge)});
}

/* A callback that is passed to an iterator inherits from the calls that pass it, and no others. */
static void prepare(struct search *search, struct function *function)
{
    VEC_EACH (entry, &function->entries)
        seed_entry(search->inheritance, function, entry);
    VEC_EACH (edge, &function->calls) {
        if (!edge->passes_context)
            continue;
        add_way(search, edge, edge->callee);
        VEC_EACH (dispatch, &search->tallies[edge->callee->index].dispatches)
            if (may_pass_callee(edge, *dispatch))
                add_way(search, edge, (*dispatch)->callee);
    }
}

/* A counting sort by depth, which keeps the order of the sources. */
static void hand_out(const struct search *search)
{
    struct inheritance *inheritance = search->inheritance;
    size_t function_count = inheritance->program->functions.count;
    size_t *starts = xcalloc(function_count + 2, sizeof *starts);
    struct arrival *sorted = xcalloc(search->arrivals.count + 1, sizeof *sorted);

    VEC_EACH (arrival, &search->arrivals)
        starts[arrival->depth + 1]++;
    for (size_t depth = 1; depth <= function_count; depth++)
        starts[depth] += starts[depth - 1];
    VEC_EACH (arrival, &search->arrivals)
        sorted[starts[arrival->depth]++] = *arrival;
    for (size_t i = 0; i < search->arrivals.count; i++) {
        struct heir *heir = &inheritance->heirs[sorted[i].function];

        if (!heir->reaches.count)
            heir->reaches.items = ARENA_ARRAY(&inheritance->arena, struct reach *,
                                              search->tallies[sorted[i].function].count);
        heir->reaches.items[heir->reaches.count++] = sorted[i].reach;
    }
    free(starts);
    free(sorted);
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
    struct search search = {inheritance, xcalloc(functions->count + 1, sizeof(struct tally))};

    VEC_EACH (function, functions)
        if (function->is_used && function->has_sites)
            survey(&search, function);
    VEC_EACH (function, functions)
        if (inheritance->heirs[function->index].is_entered && function->has_sites)
            prepare(&search, function);
    VEC_SORT(&inheritance->sources, compare_sources);
    VEC_EACH (source, &inheritance->sources)
        spread(&search, *source);
    hand_out(&search);
    VEC_FREE(&search.arrivals);
    free(search.tallies);
}
