/* Where each lock can be held and each context can prevail: a breadth-first search for each source,
 * so that the chain which explains it is the shortest. */
#include "analyzers/call_graph.h"
#include "analyzers/inheritance.h"

/* A function that so many locks reach learns of no further ones, which bounds the cost. */
enum {
    MAX_REACHES = 512
};

typedef VEC(struct reach *) reach_list;

static void add_seed(struct inheritance *inheritance, struct source *source, struct reach seed)
{
    seed.source = source;
    VEC_PUSH_IN(&inheritance->arena, &source->seeds, seed);
}

static void seed_entry(struct inheritance *inheritance, struct function *function,
                       const struct entry *entry)
{
    const struct reach seed = {.function = function, .entry = entry};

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

static void seed_edge(struct inheritance *inheritance, const struct edge *edge)
{
    const struct function *caller = edge->caller;
    const struct site_locks *site =
        site_locks_find(&inheritance->heirs[caller->index].locks, edge->site);
    struct reach seed = {.function = edge->callee, .edge = edge, .depth = 1};

    if (site->is_unreached)
        return;
    if (edge->receiver)
        add_seed(inheritance,
                 source_of_context(inheritance, caller, IN_RECEIVE_PATH,
                                   arena_printf(&inheritance->arena, "%s.%s", edge->receiver->owner,
                                                edge->receiver->member)),
                 seed);
    VEC_EACH (use, &site->held) {
        seed.start_line = use->lock->lock.pos.line;
        add_seed(inheritance, source_of_lock(inheritance, caller, use->lock), seed);
    }
    seed.start_line = site->not_running_line;
    if (seed.start_line)
        add_seed(inheritance, source_of_context(inheritance, caller, IN_SLEEPING_STATE, ""), seed);
}

static bool leads_on(const struct edge *edge)
{
    return edge->passes_context && has_sites(edge->callee);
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

static bool passes(const struct inheritance *inheritance, const struct reach *reach,
                   const struct edge *edge)
{
    const struct heir *heir = &inheritance->heirs[edge->caller->index];
    const struct source *source = reach->source;

    /* What only some callers of a shared dispatch site hold belongs to other objects. */
    if (edge->is_per_object && !is_certain_in(heir, source) && (source->lock || !reach->entry))
        return false;
    if (!heir->ends_something)
        return true;
    const struct site_locks *site = site_locks_find(&heir->locks, edge->site);
    const struct certain_lock *certain = certain_lock_of(heir, source);

    return !site->is_unreached &&
           release_effect(heir, site, source, certain ? &certain->place : NULL) != RELEASED;
}

static void arrive(struct inheritance *inheritance, const struct reach *reach, reach_list *queue)
{
    struct heir *heir = &inheritance->heirs[reach->function->index];

    if ((heir->reaches.count && VEC_LAST(&heir->reaches)->source == reach->source) ||
        (heir->reaches.count >= MAX_REACHES && reach->source->lock &&
         !certain_lock_of(heir, reach->source)))
        return;
    struct reach *kept = arena_copy(&inheritance->arena, reach, sizeof *reach);

    VEC_PUSH_IN(&inheritance->arena, &heir->reaches, kept);
    VEC_PUSH(queue, kept);
}

static void spread(struct inheritance *inheritance, const struct source *source, reach_list *queue)
{
    queue->count = 0;
    VEC_EACH (seed, &source->seeds)
        arrive(inheritance, seed, queue);
    for (size_t next = 0; next < queue->count; next++) {
        struct reach *reach = queue->items[next];

        VEC_EACH (edge, &reach->function->calls)
            if (leads_on(edge) && passes(inheritance, reach, edge))
                arrive(inheritance,
                       &(struct reach){source, edge->callee, edge, .above = reach,
                                       .depth = reach->depth + 1},
                       queue);
    }
}

void find_reaches(struct inheritance *inheritance)
{
    reach_list queue = {0};

    VEC_EACH (function, &inheritance->program->functions) {
        struct heir *heir = &inheritance->heirs[function->index];

        if (!heir->is_entered || !has_sites(function))
            continue;
        VEC_EACH (site, &heir->locks.sites)
            heir->ends_something |= site->is_unreached || site->is_running || site->released.count;
        VEC_EACH (entry, &function->entries)
            seed_entry(inheritance, function, entry);
        VEC_EACH (edge, &function->calls)
            if (leads_on(edge))
                seed_edge(inheritance, edge);
    }
    VEC_EACH (source, &inheritance->sources)
        spread(inheritance, *source, &queue);
    VEC_FREE(&queue);
}
