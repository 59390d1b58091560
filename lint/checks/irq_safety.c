/* A spinlock that an interrupt or a softirq takes is taken elsewhere only with that masked.
 *
 * Each state in which code can run spreads down the calls from where it begins, and stops at the
 * calls that mask it. Two acquisitions of one class clash if the first runs in a state that can
 * interrupt the second. Both are then confirmed from the start of their state. */
#include "analyzers/solve/propagate.h"
#include "base/hash.h"
#include "lint/checks/lock_rule.h"

enum state {
    IN_HARDIRQ,
    IN_SOFTIRQ,
    OPEN_TO_HARDIRQ,
    OPEN_TO_SOFTIRQ,
    STATE_COUNT
};

/* An acquisition in one state, and the way there. */
struct taking {
    enum state state;
    const struct lock_use *lock;
    const struct entry *entry;
    call_chain chain;
    struct doubt doubt;
};

typedef VEC(struct taking) taking_vec;

struct class_takings {
    size_t possible[STATE_COUNT];      /* by the graph */
    taking_vec confirmed[STATE_COUNT]; /* the best for each call */
    size_t masked;                     /* acquisitions that mask something themselves */
};

struct safety {
    const struct lock_rule *rule;
    struct map classes;
    struct spread {
        struct safety *safety;
        enum state state;
        struct propagation downwards;
        const bool *reaches;
        taking_vec *by_root;
    } in[STATE_COUNT];
};

static bool any_masks(enum state state, const lock_use_vec *locks)
{
    VEC_EACH (lock, locks)
        if (!lock->is_release && ((lock->kind == LOCK_IRQ && state >= OPEN_TO_HARDIRQ) ||
                                  (lock->kind == LOCK_BOTTOM_HALF && state == OPEN_TO_SOFTIRQ)))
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
static bool runs_in_process_context(const struct reading *reading,
                                    const struct function_record *record)
{
    VEC_EACH (call, &record->calls) {
        if (call->api && call->api->task_state == API_TASK_NOT_RUNNING)
            return true;
        VEC_EACH (lock, &call->taken)
            if (lock->kind <= LOCK_RWSEM && !lock->is_try)
                return true;
    }
    if (handler_kind_of(reading, record))
        return true;
    VEC_EACH (entry, &record->function->entries)
        if (entry->context != CONTEXT_CALLER)
            return false;
    return !record->function->callers.count && record->registrations.count;
}

static bool passes_state(struct propagation *downwards, const struct arrival *from,
                         const struct edge *edge)
{
    const struct spread *spread = downwards->context;
    const struct lock_rule *rule = spread->safety->rule;
    const struct call_record *call = call_of_edge(rule->reading, edge);

    (void)from;
    if (!call || call->assumption || any_masks(spread->state, &call->held))
        return false;
    /* Each object or driver has a callback of its own, but all run in the dispatcher's state. */
    if (spread->state >= OPEN_TO_HARDIRQ &&
        (edge->is_per_object ? !edge->callee->entries.count : edge->is_per_driver))
        propagation_seed(downwards, (struct arrival){edge->callee});
    return call_followed(rule->reading, edge, rule->rule->shows_notes);
}

static bool is_exposed(const struct spread *spread, const struct call_record *call,
                       const struct lock_use *lock)
{
    return lock->class && !lock->is_wrapped && has_kind(spread->safety->rule->kinds, lock->kind) &&
           !any_masks(spread->state, &call->held) && !any_masks(spread->state, &call->taken) &&
           !(lock->is_try && spread->state < OPEN_TO_HARDIRQ);
}

static struct class_takings *takings_of(struct safety *safety, lock_class class)
{
    struct map_entry *entry = map_entry(&safety->classes, class);

    if (!entry->value)
        entry->value = ARENA_NEW(safety->rule->lint->arena, struct class_takings);
    return entry->value;
}

static void spread_state(struct spread *spread)
{
    const struct lock_rule *rule = spread->safety->rule;

    spread->downwards = (struct propagation){rule->reading->program, TO_CALLEES, spread,
                                             passes_state, .arena = rule->lint->arena};
    RECORD_EACH (record, rule->reading) {
        VEC_EACH (entry, &record->function->entries)
            if (begins(spread->state, entry->context))
                propagation_seed(&spread->downwards,
                                 (struct arrival){record->function, .origin = entry});
        if (spread->state >= OPEN_TO_HARDIRQ && runs_in_process_context(rule->reading, record))
            propagation_seed(&spread->downwards, (struct arrival){record->function});
    }
    propagate(&spread->downwards);
    VEC_EACH (arrival, &spread->downwards.arrivals)
        VEC_EACH (call, &record_of(rule->reading, (*arrival)->function)->calls)
            VEC_EACH (lock, &call->taken)
                if ((*arrival)->is_first && is_exposed(spread, call, lock))
                    takings_of(spread->safety, lock->class)->possible[spread->state]++;
}

/* The states inside an interrupt are confirmed first, as they are few. */
static bool may_clash(const struct spread *spread, const struct call_record *call,
                      const struct lock_use *lock)
{
    const struct class_takings *takings = map_get(&spread->safety->classes, lock->class);

    return takings && is_exposed(spread, call, lock) &&
           (spread->state < OPEN_TO_HARDIRQ
                ? takings->possible[spread->state + OPEN_TO_HARDIRQ]
                : takings->confirmed[spread->state - OPEN_TO_HARDIRQ].count);
}

static enum call_role role_of(const void *context, const struct call_record *call)
{
    const struct spread *spread = context;

    VEC_EACH (lock, &call->taken)
        if (may_clash(spread, call, lock))
            return CALL_HITS;
    return call->assumption || any_masks(spread->state, &call->held) ? CALL_STOPS : CALL_PASSES;
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    const struct spread *spread = question->context;
    const struct function *root = question->root->function;
    struct arena *arena = worker_kept(question->worker);

    if (any_masks(spread->state, &link->state->held) || any_masks(spread->state, &link->call->held))
        return LINK_ENDS;
    VEC_EACH (lock, &link->call->taken)
        if (may_clash(spread, link->call, lock))
            VEC_PUSH_IN(arena, &spread->by_root[root->index],
                        (struct taking){spread->state, lock,
                                        arrival_at(&spread->downwards, root)->origin,
                                        chain_of(link, arena), link->doubt});
    return role_of(spread, link->call) == CALL_PASSES ? LINK_GOES_ON : LINK_ENDS;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    const struct spread *spread = question->context;
    const struct arrival *arrival = arrival_at(&spread->downwards, callee->function);

    (void)link;
    /* A function where the state begins is a root itself. */
    return spread->reaches[callee->function->index] && arrival && arrival->from;
}

static void confirm_root(void *context, const struct function_record *root, struct worker *worker)
{
    const struct spread *spread = context;
    const struct lock_rule *rule = spread->safety->rule;
    const struct arrival *arrival = arrival_at(&spread->downwards, root->function);

    if (arrival && !arrival->from && spread->reaches[root->function->index])
        lint_confirm(rule->lint,
                     &(struct question){rule->reading, root, worker, context, inspect, wants,
                                        .follows_doubts = rule->rule->shows_notes});
}

static bool is_plainer(const struct taking *a, const struct taking *b)
{
    return a->doubt.is_grave != b->doubt.is_grave ? b->doubt.is_grave
                                                  : a->chain.count < b->chain.count;
}

static void add_taking(struct safety *safety, const struct taking *taking)
{
    taking_vec *confirmed = &takings_of(safety, taking->lock->class)->confirmed[taking->state];

    VEC_EACH (known, confirmed) {
        if (known->lock == taking->lock) {
            *known = is_plainer(taking, known) ? *taking : *known;
            return;
        }
    }
    VEC_PUSH_IN(safety->rule->lint->arena, confirmed, *taking);
}

static void confirm_state(struct spread *spread)
{
    const struct lock_rule *rule = spread->safety->rule;

    spread->reaches = functions_reaching(
        &(struct reach_question){rule->reading, role_of, spread, rule->rule->shows_notes},
        rule->lint->arena);
    spread->by_root = ARENA_ARRAY(rule->lint->arena, taking_vec,
                                  program_functions(rule->reading->program)->count);
    reading_each(rule->reading, confirm_root, spread);
    RECORD_EACH (record, rule->reading)
        VEC_EACH (taking, &spread->by_root[record->function->index])
            add_taking(spread->safety, taking);
    propagation_free(&spread->downwards);
}

static void add_way(struct draft *draft, const struct taking *taking, const char *state)
{
    const struct call_record *last = VEC_LAST(&taking->chain);

    if (taking->entry)
        step_entered(draft, taking->chain.items[0]->caller, taking->entry);
    step_calls(draft, &taking->chain);
    step_at(draft, call_place(last), "'%s' takes '%s' %s", last->name, taking->lock->text, state);
    doubt_add(&draft->finding.doubt, taking->doubt);
}

static void report(const struct lock_rule *rule, const struct taking *inner,
                   const struct taking *open, const struct taking *blamed)
{
    struct draft draft = {rule->lint->arena, {rule->rule}};
    bool is_hard = inner->state == IN_HARDIRQ;
    const char *inside = is_hard ? "in interrupt context" : "in softirq context";
    const char *unmasked = is_hard ? "with interrupts enabled" : "with bottom halves enabled";
    const struct call_record *call = VEC_LAST(&blamed->chain);

    add_way(&draft, inner, inside);
    add_way(&draft, open, unmasked);
    draft.finding.place = call_place(call);
    draft.finding.message = arena_printf(
        draft.arena, "'%s' is taken here %s, and by '%s' %s", blamed->lock->text,
        blamed == open ? unmasked : inside,
        VEC_LAST(blamed == open ? &inner->chain : &open->chain)->caller->function->written_name,
        blamed == open ? inside : unmasked);
    draft.finding.fault = hash_number(open->lock->class, call->caller->function->index);
    lint_report(rule->lint, &draft.finding);
}

/* Where nobody masks anything, the lock was never meant for the interrupt that takes it. */
static void judge(const struct lock_rule *rule, const struct class_takings *takings,
                  enum state inside)
{
    const taking_vec *unmasked = &takings->confirmed[inside + OPEN_TO_HARDIRQ];
    bool is_habit = unmasked->count > 2 && takings->masked == 0;

    VEC_EACH (open, unmasked) {
        const struct taking *best = NULL;

        VEC_EACH (inner, &takings->confirmed[inside])
            if (!(inner->lock->is_shared && open->lock->is_shared) &&
                (!best || is_plainer(inner, best)))
                best = inner;
        if (best)
            report(rule, best, open, is_habit ? best : open);
    }
}

void check_irq_safety(const struct lock_rule *rule)
{
    struct safety safety = {rule};

    for (enum state state = 0; state < STATE_COUNT; state++) {
        safety.in[state] = (struct spread){&safety, state};
        spread_state(&safety.in[state]);
    }
    RECORD_EACH (record, rule->reading)
        VEC_EACH (call, &record->calls)
            VEC_EACH (lock, &call->taken)
                takings_of(&safety, lock->class)->masked +=
                    any_masks(OPEN_TO_SOFTIRQ, &call->taken);
    for (enum state state = 0; state < STATE_COUNT; state++)
        confirm_state(&safety.in[state]);
    MAP_EACH (entry, &safety.classes) {
        judge(rule, entry->value, IN_HARDIRQ);
        judge(rule, entry->value, IN_SOFTIRQ);
    }
    map_free(&safety.classes);
}
