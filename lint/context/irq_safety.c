/* A spinlock that an interrupt or a softirq takes is taken elsewhere only with that masked.
 *
 * Each state in which code can run spreads down the calls from where it begins, and stops at the
 * calls that mask it. Two acquisitions of one class clash if the first runs in a state that can
 * interrupt the second. Both are then walked from the start of their state. */
#include <string.h>

#include "base/hash.h"
#include "lint/context/checkers.h"
#include "lint/context/steps.h"

enum state {
    IN_HARDIRQ,
    IN_SOFTIRQ,
    OPEN_TO_HARDIRQ,
    OPEN_TO_SOFTIRQ,
    STATE_COUNT
};

enum {
    CHAINS_TRIED = 4,  /* for each class and state */
    LONGEST_CHAIN = 6, /* calls from an interrupt; longer ones seldom run as a whole */
};

/* How a function gets into a state: by a call, or as an entry. */
struct arrival {
    bool has_come;
    const struct site *call;
    const struct entry *entry; /* with neither, it is known to run in process context */
};

/* An acquisition in one state, and the way there. */
struct taking {
    enum state state;
    const struct lock_use *lock;
    const struct entry *entry;
    chain_vec chain;
    struct taking *next; /* with the same root */
    bool is_confirmed;
};

struct class_takings {
    VEC(struct taking *) in[STATE_COUNT];
    size_t masked; /* acquisitions that mask something themselves */
};

struct safety {
    const struct lock_rule *rule;
    struct arrival *arrivals[STATE_COUNT]; /* by function */
    struct map classes;
    struct taking **by_root;
};

static bool masks(enum state state, enum lock_kind kind)
{
    return (kind == LOCK_IRQ && state >= OPEN_TO_HARDIRQ) ||
           (kind == LOCK_BOTTOM_HALF && state == OPEN_TO_SOFTIRQ);
}

static bool any_masks(enum state state, const lock_use_vec *locks)
{
    VEC_EACH (lock, locks)
        if (!lock->is_release && masks(state, lock->kind))
            return true;
    return false;
}

static bool begins(enum state state, enum api_context context)
{
    switch (context) {
    case CONTEXT_HARDIRQ:
        return state == IN_HARDIRQ;
    case CONTEXT_SOFTIRQ:
        return state == IN_SOFTIRQ || state == OPEN_TO_HARDIRQ;
    default:
        return context == CONTEXT_PROCESS && state >= OPEN_TO_HARDIRQ;
    }
}

/* It waits for a mutex or an event, handles a connection's events, or is a way in from unseen code.
 */
static bool runs_in_process_context(const struct lock_survey *survey, const struct node *node)
{
    SITE_EACH (site, node) {
        if (site->api && site->api->task_state == API_TASK_NOT_RUNNING)
            return true;
        VEC_EACH (lock, &site->taken)
            if (lock->kind <= LOCK_RWSEM && !lock->is_try)
                return true;
    }
    VEC_EACH (kind, &survey->handlers)
        if (node_registration(node, kind->member))
            return true;
    return !node->function->callers.count && !node->function->entries.count &&
           node->registrations.count;
}

static void spread(struct safety *safety, enum state state)
{
    const struct lock_survey *survey = safety->rule->survey;
    struct arrival *arrivals =
        ARENA_ARRAY(safety->rule->lint->arena, struct arrival, survey->node_count);
    VEC(const struct node *) queue = {0};

    NODE_EACH (node, survey) {
        struct arrival *arrival = &arrivals[node->function->index];

        VEC_EACH (entry, &node->function->entries)
            if (!arrival->has_come && begins(state, entry->context))
                *arrival = (struct arrival){true, NULL, entry};
        if (!arrival->has_come && state >= OPEN_TO_HARDIRQ)
            arrival->has_come = runs_in_process_context(survey, node);
        if (arrival->has_come)
            VEC_PUSH(&queue, node);
    }
    for (size_t i = 0; i < queue.count; i++) {
        SITE_EACH (site, queue.items[i]) {
            for (uint32_t j = 0;
                 j < site->edge_count && !site->assumption && !any_masks(state, &site->held); j++) {
                const struct function *callee = site->edges[j].callee;

                /* Each object has a callback of its own, but all run in the dispatcher's state. */
                bool is_dispatched = state >= OPEN_TO_HARDIRQ && site->edges[j].is_per_object &&
                                     site->edges[j].passes_context && !callee->entries.count &&
                                     node_of(survey, callee)->body;

                if (is_dispatched && !arrivals[callee->index].has_come) {
                    arrivals[callee->index].has_come = true;
                    VEC_PUSH(&queue, node_of(survey, callee));
                }
                if (!site_followed(survey, &site->edges[j]) || arrivals[callee->index].has_come)
                    continue;
                arrivals[callee->index] = (struct arrival){true, site, NULL};
                VEC_PUSH(&queue, node_of(survey, callee));
            }
        }
    }
    VEC_FREE(&queue);
    safety->arrivals[state] = arrivals;
}

static struct taking *trace_taking(struct safety *safety, enum state state, const struct site *site,
                                   const struct lock_use *lock)
{
    struct arena *arena = safety->rule->lint->arena;
    struct taking *taking = ARENA_NEW(arena, struct taking);
    chain_vec upwards = {0};

    *taking = (struct taking){.state = state, .lock = lock};
    for (; site; site = safety->arrivals[state][site->node->function->index].call) {
        taking->entry = safety->arrivals[state][site->node->function->index].entry;
        VEC_PUSH(&upwards, site);
    }
    while (upwards.count)
        VEC_PUSH_IN(arena, &taking->chain, upwards.items[--upwards.count]);
    VEC_FREE(&upwards);
    return taking;
}

static void add_takings(struct safety *safety, const struct site *site, const struct lock_use *lock)
{
    struct arena *arena = safety->rule->lint->arena;
    struct map_entry *entry = map_entry(&safety->classes, lock->class);

    if (!entry->value)
        entry->value = ARENA_NEW(arena, struct class_takings);
    struct class_takings *takings = entry->value;

    takings->masked += any_masks(OPEN_TO_SOFTIRQ, &site->taken);
    for (enum state state = 0; state < STATE_COUNT; state++)
        if (safety->arrivals[state][site->node->function->index].has_come &&
            !any_masks(state, &site->held) && !any_masks(state, &site->taken) &&
            !(lock->is_try && state < OPEN_TO_HARDIRQ))
            VEC_PUSH_IN(arena, &takings->in[state], trace_taking(safety, state, site, lock));
}

static void plan_walks(struct safety *safety, struct class_takings *takings, enum state state)
{
    for (size_t i = 0; i < takings->in[state].count; i++) {
        struct taking *taking = takings->in[state].items[i];
        struct taking **list = &safety->by_root[taking->chain.items[0]->node->function->index];

        if (i == (state < OPEN_TO_HARDIRQ ? CHAINS_TRIED : 4 * CHAINS_TRIED))
            break;
        if (state < OPEN_TO_HARDIRQ && taking->chain.count > LONGEST_CHAIN)
            continue;
        taking->next = *list;
        *list = taking;
    }
}

static bool is_masked_now(const struct walk_call *call, enum state state)
{
    uint32_t count;

    for (const struct held_lock *held = path_locks(call->path, &count); count--; held++)
        if (!held->is_release && masks(state, held->lock->kind))
            return true;
    return false;
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    for (struct taking *each = walk->context; each; each = each->next)
        if (call->site == VEC_LAST(&each->chain) && !is_masked_now(call, each->state))
            each->is_confirmed = true;
    return false;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    for (const struct taking *each = walk->context; each; each = each->next)
        for (size_t i = 1; i < each->chain.count && !each->is_confirmed; i++)
            if (each->chain.items[i]->node == callee && !is_masked_now(call, each->state))
                return true;
    return false;
}

static void confirm(void *context, struct lint_visit *visit)
{
    const struct safety *safety = context;
    struct taking *first = safety->by_root[visit->function->function->index];
    struct walk walk = {safety->rule->survey, visit, first, NULL, inspect, wants};

    if (first)
        walk_run(&walk);
}

static void add_way(struct draft *draft, const struct taking *taking, const char *state)
{
    const struct site *last = VEC_LAST(&taking->chain);

    if (taking->entry)
        step_entered(draft, taking->chain.items[0]->node, taking->entry);
    step_calls(draft, &taking->chain);
    lint_add_step(&draft->finding, draft->arena, site_place(draft->survey, last),
                  "'%s' takes '%s' %s", site_name(last), taking->lock->text, state);
}

static void report(const struct lock_rule *rule, const struct taking *inner,
                   const struct taking *open, const struct taking *blamed)
{
    struct draft draft = {rule->survey, rule->lint->arena, {.rule = rule->rule}};
    bool is_hard = inner->state == IN_HARDIRQ;
    const char *inside = is_hard ? "in interrupt context" : "in softirq context";
    const char *unmasked = is_hard ? "with interrupts enabled" : "with bottom halves enabled";
    const struct site *site = VEC_LAST(&blamed->chain);

    add_way(&draft, inner, inside);
    add_way(&draft, open, unmasked);
    draft.finding.place = site_place(rule->survey, site);
    draft.finding.message =
        arena_printf(draft.arena, "'%s' is taken here %s, and by '%s' %s", blamed->lock->text,
                     blamed == open ? unmasked : inside,
                     node_name(VEC_LAST(blamed == open ? &inner->chain : &open->chain)->node),
                     blamed == open ? inside : unmasked);
    draft.finding.fault = hash_number(open->lock->class, site->node->function->index);
    lint_report(rule->lint, &draft.finding);
}

/* Where nobody masks anything, the lock was never meant for the interrupt that takes it. */
static bool judge(const struct lock_rule *rule, const struct class_takings *takings,
                  enum state inside, enum state unmasked)
{
    bool is_reported = false;

    VEC_EACH (inner, &takings->in[inside]) {
        VEC_EACH (open, &takings->in[unmasked]) {
            if (!(*inner)->is_confirmed || !(*open)->is_confirmed ||
                ((*inner)->lock->is_shared && (*open)->lock->is_shared))
                continue;
            bool is_habit = takings->in[unmasked].count > 2 && takings->masked == 0;

            report(rule, *inner, *open, is_habit ? *inner : *open);
            is_reported = true;
            if (is_habit)
                break;
        }
        if (is_reported)
            break;
    }
    return is_reported;
}

void check_irq_safety(const struct lock_rule *rule)
{
    struct safety safety = {
        .rule = rule,
        .by_root = ARENA_ARRAY(rule->lint->arena, struct taking *, rule->survey->node_count)};

    for (enum state state = 0; state < STATE_COUNT; state++)
        spread(&safety, state);
    NODE_EACH (node, rule->survey)
        SITE_EACH (site, node)
            VEC_EACH (lock, &site->taken)
                if (lock->class && !lock->is_wrapped && has_kind(rule->kinds, lock->kind))
                    add_takings(&safety, site, lock);
    MAP_EACH (entry, &safety.classes) {
        struct class_takings *takings = entry->value;

        for (enum state inside = IN_HARDIRQ; inside <= IN_SOFTIRQ; inside++) {
            if (!takings->in[inside].count || !takings->in[inside + OPEN_TO_HARDIRQ].count)
                continue;
            plan_walks(&safety, takings, inside);
            plan_walks(&safety, takings, inside + OPEN_TO_HARDIRQ);
        }
    }
    lint_each_function(rule->lint, confirm, &safety);
    MAP_EACH (entry, &safety.classes)
        if (!judge(rule, entry->value, IN_HARDIRQ, OPEN_TO_HARDIRQ))
            judge(rule, entry->value, IN_SOFTIRQ, OPEN_TO_SOFTIRQ);
    map_free(&safety.classes);
}
