#include "lint/context/reach.h"

enum {
    CALLERS_LOOKED_AT = 64
};

typedef VEC(const struct node *) node_vec;

bool *reach_upwards(const struct lock_survey *survey, struct arena *arena,
                    enum site_role (*role)(void *context, const struct site *site), void *context)
{
    bool *flags = ARENA_ARRAY(arena, bool, survey->node_count);
    node_vec found = {0};

    NODE_EACH (node, survey) {
        SITE_EACH (site, node)
            flags[node->function->index] |= role(context, site) == SITE_HITS;
        if (flags[node->function->index])
            VEC_PUSH(&found, node);
    }
    for (size_t i = 0; i < found.count; i++) {
        VEC_EACH (edge, &found.items[i]->function->callers) {
            const struct site *site = site_followed(survey, *edge);

            if (!site || flags[(*edge)->caller->index] || role(context, site) != SITE_PASSES)
                continue;
            flags[(*edge)->caller->index] = true;
            VEC_PUSH(&found, site->node);
        }
    }
    VEC_FREE(&found);
    return flags;
}

bool site_reaches(const struct lock_survey *survey, const struct site *site, const bool *flags)
{
    for (uint32_t i = 0; i < site->edge_count; i++)
        if (flags[site->edges[i].callee->index] && site_followed(survey, &site->edges[i]))
            return true;
    return false;
}

static bool carries_locks(const struct lock_survey *survey, const struct edge *edge)
{
    const struct site *site = site_followed(survey, edge);

    return site && !site->handler && !site->assumption;
}

static bool waits_for(const struct lock_use *lock)
{
    return lock->class && !lock->is_try && !lock_kind_nests(lock->kind);
}

size_t class_number(const struct lock_reach *reach, lock_class class)
{
    return (size_t)map_find(&reach->numbers, class)->number - 1;
}

bool node_may_take(const struct lock_reach *reach, const struct node *node, lock_class class)
{
    return map_find(&reach->numbers, class) &&
           set_has(reach->sets[node->function->index], class_number(reach, class));
}

/* True if `into` grew. */
static bool add_all(const struct lock_reach *reach, uint64_t *into, const uint64_t *from)
{
    uint64_t added = 0;

    for (size_t i = 0; from && i < reach->words; i++) {
        added |= from[i] & ~into[i];
        into[i] |= from[i];
    }
    return added != 0;
}

void site_may_take(const struct lock_reach *reach, const struct site *site, uint64_t *set)
{
    VEC_EACH (lock, &site->taken)
        if (waits_for(lock))
            set_add(set, class_number(reach, lock->class));
    for (uint32_t i = 0; i < site->edge_count; i++)
        if (carries_locks(reach->survey, &site->edges[i]))
            add_all(reach, set, reach->sets[site->edges[i].callee->index]);
}

static uint64_t *set_of(struct lock_reach *reach, const struct node *node)
{
    uint64_t **set = &reach->sets[node->function->index];

    if (!*set)
        *set = ARENA_ARRAY(&reach->arena, uint64_t, reach->words);
    return *set;
}

static void number_classes(struct lock_reach *reach)
{
    NODE_EACH (node, reach->survey)
        SITE_EACH (site, node)
            VEC_EACH (lock, &site->taken)
                if (lock->class && map_add(&reach->numbers, lock->class))
                    map_entry(&reach->numbers, lock->class)->number = (int64_t)++reach->class_count;
    reach->words = reach->class_count / 64 + 1;
}

static void spread_to_callers(struct lock_reach *reach, node_vec *queue)
{
    bool *is_queued = xcalloc(reach->survey->node_count + 1, sizeof *is_queued);

    VEC_EACH (node, queue)
        is_queued[(*node)->function->index] = true;
    for (size_t i = 0; i < queue->count; i++) {
        const struct function *function = queue->items[i]->function;

        is_queued[function->index] = false;
        VEC_EACH (edge, &function->callers) {
            const struct site *site = site_passing(reach->survey, *edge);

            if (!carries_locks(reach->survey, *edge) ||
                !add_all(reach, set_of(reach, site->node), reach->sets[function->index]) ||
                is_queued[(*edge)->caller->index])
                continue;
            is_queued[(*edge)->caller->index] = true;
            VEC_PUSH(queue, site->node);
        }
    }
    free(is_queued);
}

static void *make_reach(struct lint *lint)
{
    struct lock_reach *reach = xcalloc(1, sizeof *reach);
    node_vec queue = {0};

    reach->survey = lock_survey_of(lint);
    reach->sets = ARENA_ARRAY(&reach->arena, uint64_t *, reach->survey->node_count);
    number_classes(reach);
    NODE_EACH (node, reach->survey) {
        SITE_EACH (site, node)
            VEC_EACH (lock, &site->taken)
                if (waits_for(lock))
                    set_add(set_of(reach, node), class_number(reach, lock->class));
        if (reach->sets[node->function->index])
            VEC_PUSH(&queue, node);
    }
    spread_to_callers(reach, &queue);
    VEC_FREE(&queue);
    return reach;
}

static void free_reach(void *shared)
{
    struct lock_reach *reach = shared;

    map_free(&reach->numbers);
    arena_free(&reach->arena);
    free(reach);
}

const struct lock_reach *lock_reach_of(struct lint *lint)
{
    static const struct lint_shared REACH = {make_reach, free_reach};

    return lint_shared(lint, &REACH);
}

static bool is_handler(const struct lock_survey *survey, const struct node *node)
{
    VEC_EACH (kind, &survey->handlers)
        if (node_registration(node, kind->member))
            return true;
    return false;
}

/* A NULL `top` stands for any handler. */
static bool callers_lead_to(const struct lock_survey *survey, const struct node *node,
                            const struct node *top, unsigned *budget)
{
    bool has_callers = false;

    if (top ? node == top : is_handler(survey, node))
        return true;
    VEC_EACH (edge, &node->function->callers) {
        const struct site *site = site_passing(survey, *edge);

        if (!site || !*budget)
            return false;
        --*budget;
        if (!callers_lead_to(survey, site->node, top, budget))
            return false;
        has_callers = true;
    }
    return has_callers;
}

bool is_only_below(const struct lock_survey *survey, const struct node *node,
                   const struct node *top)
{
    unsigned budget = CALLERS_LOOKED_AT;

    return survey->lint.world == WORLD_KERNEL && node->function->is_static &&
           callers_lead_to(survey, node, top, &budget);
}

bool runs_only_in_handlers(const struct lock_survey *survey, const struct node *node)
{
    unsigned budget = CALLERS_LOOKED_AT;

    return callers_lead_to(survey, node, NULL, &budget);
}
