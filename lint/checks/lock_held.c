/* A lock that a function asserts, or that a call needs, is held.
 *
 * From the demands for a class the search goes up through the callers that do not hold it. It fails
 * at a function that starts without the lock: a work item or another deferred callback, or any
 * callback if the lock is private to the indexed code. A function that only unseen code calls may
 * be called rightly. Each function that fails is a root for confirm(). */
#include <string.h>

#include "analyzers/solve/propagate.h"
#include "base/hash.h"
#include "db/program_rows.h"
#include "lint/checks/lock_rule.h"

/* All demands for one class. */
struct need {
    const struct lock_rule *rule;
    const struct lock_use *lock;
    const struct handler_kind *handler; /* if the calls are those that need a handler's lock */
    VEC(const struct function *) demanders;
    struct map needers; /* by function; the number is 1 if some caller holds the lock */
};

typedef VEC(struct need *) need_vec;

static bool always_holds(const struct call_record *call, lock_class class)
{
    uint32_t paths = 0;

    VEC_EACH (lock, &call->held)
        if (lock->class == class && !lock->is_release)
            paths += lock->paths;
    return paths && paths >= call->paths;
}

/* It asserts the lock before this call, or releases it without taking it. */
static bool counts_on_it(const struct need *need, const struct call_record *call)
{
    for (const struct call_record *earlier = call->caller->calls.items; earlier < call; earlier++)
        if (!earlier->handler && find_class(&earlier->asserted, need->lock->class))
            return true;
    VEC_EACH (exit, &call->caller->exits)
        VEC_EACH (lock, &exit->locks)
            if (lock->is_release && lock->class == need->lock->class &&
                !has_imbalance(need->rule->balance, call->caller))
                return true;
    return false;
}

/* Also where the library that would show it is not indexed. */
static bool is_held_at(const struct reading *reading, const struct call_record *call,
                       lock_class class)
{
    VEC_EACH (kind, &reading->tables.handlers) {
        if (!kind->lock || handler_lock(kind, call->caller->function).class != class)
            continue;
        if (registration_in(call->caller, kind->member))
            return true;
        VEC_EACH (other, &call->caller->calls)
            if (other->handler == kind && other->relation == HANDLER_KEEPS && !other->callee)
                return true;
    }
    return always_holds(call, class);
}

static bool is_private(const struct need *need)
{
    struct lint *lint = need->rule->lint;
    const char *owner =
        arena_strndup(lint->arena, need->lock->name, strcspn(need->lock->name, "."));
    bool is_hidden = need->handler != NULL;

    for (struct db_rows *row = program_definer_rows(lint->db, owner); db_next(row);)
        is_hidden |= !name_matches(db_text(row, 0), &need->rule->public_paths);
    return is_hidden;
}

static const struct entry *deferred_entry(const struct function *function)
{
    VEC_EACH (entry, &function->entries)
        if (entry->context != CONTEXT_CALLER)
            return entry;
    return NULL;
}

/* Called only through a member, from where no lock is passed on or from outside the index. */
static bool is_callback(const struct need *need, const struct function_record *record)
{
    VEC_EACH (edge, &record->function->callers) {
        const struct function_record *caller = record_of(need->rule->reading, (*edge)->caller);

        if (((*edge)->passes_context &&
             !((*edge)->is_per_object && (*edge)->kind == EDGE_POINTER)) ||
            (*edge)->site >= caller->calls.count ||
            find_class(&caller->calls.items[(*edge)->site].held, need->lock->class))
            return false;
    }
    return record->registrations.count || record->function->entries.count ||
           strcmp(record->function->name, "main") == 0;
}

static bool takes_it_somewhere(const struct function_record *record, lock_class class)
{
    VEC_EACH (call, &record->calls)
        if (find_class(&call->taken, class))
            return true;
    return false;
}

/* For a function that only unseen code calls. Whoever takes a lock is not called with it; and only
 * a consumer's own code, which is seen if its handler is, holds a handler's lock. */
static bool starts_without(const struct need *need, const struct function_record *record)
{
    if (!need->handler)
        return takes_it_somewhere(record, need->lock->class) && !record->exits.count;
    if (name_matches(record->function->name, &need->handler->calls[HANDLER_NEEDS]))
        return false;
    RECORD_EACH (other, need->rule->reading)
        if (other->function->component == record->function->component &&
            registration_in(other, need->handler->member))
            return true;
    return false;
}

static bool passes_need(struct propagation *upwards, const struct arrival *from,
                        const struct edge *edge)
{
    struct need *need = upwards->context;
    const struct call_record *call =
        call_followed(need->rule->reading, edge, need->rule->rule->shows_notes);

    if (!call || call->handler || counts_on_it(need, call))
        return false;
    bool is_held = is_held_at(need->rule->reading, call, need->lock->class);

    map_entry(&need->needers, from->function->index)->number |= is_held;
    return !is_held;
}

/* The lowest call that stands out: its function has the lock elsewhere, or its callee has other
 * callers that hold it. NULL if there is none. `callee` is the link's, if the chain goes on. */
static const struct call_record *odd_call(const struct need *need, const struct link *link,
                                          const struct function *callee)
{
    for (; link; callee = link->call->caller->function, link = link->previous)
        if (takes_it_somewhere(link->call->caller, need->lock->class) ||
            (callee && map_find(&need->needers, callee->index)->number))
            return link->call;
    return NULL;
}

static void report(const struct question *question, const struct link *link)
{
    const struct need *need = question->context;
    const struct function_record *root = question->root;
    struct draft draft = {worker_scratch(question->worker),
                          {need->rule->rule, .doubt = link->doubt}};
    const call_chain chain = chain_of(link, draft.arena);
    const struct call_record *blamed = odd_call(need, link, NULL);

    if (!blamed)
        blamed = link->previous && !need->handler ? link->previous->call : link->call;
    if (deferred_entry(root->function))
        step_entered(&draft, root, deferred_entry(root->function));
    else if (root->registrations.count)
        step_registered(&draft, root, root->registrations.items, "and starts without the lock");
    step_calls(&draft, &chain);
    if (chain.count > 1)
        step_at(&draft, call_place(VEC_LAST(&chain)), "'%s' needs '%s'", VEC_LAST(&chain)->name,
                need->lock->name);
    draft.finding.place = call_place(blamed);
    draft.finding.message = arena_printf(draft.arena, "'%s' needs '%s', which is not held here",
                                         blamed->name, need->lock->name);
    draft.finding.fault = hash_number(need->lock->class, blamed->caller->function->index);
    lint_report(need->rule->lint, &draft.finding);
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    const struct need *need = question->context;
    const struct call_record *call = link->call;

    if (find_class(&link->state->held, need->lock->class) ||
        is_held_at(question->reading, call, need->lock->class) || link->state->has_null_object)
        return LINK_ENDS;
    if (call->handler != need->handler || !find_class(&call->asserted, need->lock->class))
        return call->handler || counts_on_it(need, call) ? LINK_ENDS : LINK_GOES_ON;
    report(question, link);
    return LINK_CONFIRMS;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    (void)link;
    return map_find(&((struct need *)question->context)->needers, callee->function->index);
}

/* Chains that would blame different callers are all followed. */
static uint64_t distinction(struct question *question, const struct link *link,
                            const struct function *callee)
{
    const struct call_record *odd = odd_call(question->context, link, callee);

    return (odd ? odd : link->call)->caller->function->index;
}

static void check_root(void *context, const struct function_record *root, struct worker *worker)
{
    VEC_EACH (need, &((need_vec *)context)[root->function->index])
        lint_confirm((*need)->rule->lint,
                     &(struct question){(*need)->rule->reading, root, worker, *need, inspect, wants,
                                        distinction, .bears_conditions = true,
                                        .follows_doubts = (*need)->rule->rule->shows_notes});
}

static void find_roots(struct need *need, struct propagation *upwards, need_vec *by_root)
{
    bool is_hidden = is_private(need);

    upwards->context = need;
    propagation_restart(upwards);
    VEC_EACH (function, &need->demanders)
        propagation_seed(upwards, (struct arrival){*function});
    propagate(upwards);
    VEC_EACH (arrival, &upwards->arrivals) {
        const struct function *function = (*arrival)->function;
        const struct function_record *record = record_of(need->rule->reading, function);

        if (!(*arrival)->is_first)
            continue;
        map_entry(&need->needers, function->index);
        if (deferred_entry(function) || (is_hidden && is_callback(need, record)) ||
            (!function->callers.count && starts_without(need, record)))
            VEC_PUSH_IN(upwards->arena, &by_root[function->index], need);
    }
}

static void add_demand(const struct lock_rule *rule, struct map *needs,
                       const struct call_record *call, const struct lock_use *lock)
{
    struct map_entry *entry = map_entry(needs, hash_number(lock->class, (uintptr_t)call->handler));

    if (!entry->value)
        entry->value = arena_copy(rule->lint->arena, &(struct need){rule, lock, call->handler},
                                  sizeof(struct need));
    VEC_PUSH_IN(rule->lint->arena, &((struct need *)entry->value)->demanders,
                call->caller->function);
}

/* A handler counts on its lock, whoever calls it. */
static void check_direct_call(const struct lock_rule *rule, const struct call_record *call)
{
    const struct reading *reading = rule->reading;

    VEC_EACH (kind, &reading->tables.handlers) {
        const struct registration *registration =
            kind->lock && call->callee
                ? registration_in(record_of(reading, call->callee), kind->member)
                : NULL;
        struct draft draft = {rule->lint->arena, {rule->rule, call_place(call)}};

        if (!registration ||
            is_held_at(reading, call, handler_lock(kind, call->caller->function).class) ||
            is_only_below(reading, call->caller, NULL))
            continue;
        step_registered(&draft, record_of(reading, call->callee), registration,
                        "and runs under the lock there");
        draft.finding.message = arena_printf(draft.arena, "the handler '%s' is called without '%s'",
                                             call->name, kind->lock);
        lint_report(rule->lint, &draft.finding);
    }
}

void check_held(const struct lock_rule *rule)
{
    struct propagation upwards = {rule->reading->program, TO_CALLERS, .passes = passes_need,
                                  .arena = rule->lint->arena};
    need_vec *by_root =
        ARENA_ARRAY(rule->lint->arena, need_vec, program_functions(upwards.program)->count);
    struct map needs = {0};

    RECORD_EACH (record, rule->reading)
        VEC_EACH (call, &record->calls)
            VEC_EACH (lock, &call->asserted)
                if (lock->class && has_kind(rule->kinds, lock->kind) &&
                    !is_held_at(rule->reading, call, lock->class))
                    add_demand(rule, &needs, call, lock);
    RECORD_EACH (record, rule->reading)
        VEC_EACH (call, &record->calls)
            if (has_kind(rule->kinds, LOCK_MUTEX))
                check_direct_call(rule, call);
    MAP_EACH (entry, &needs)
        find_roots(entry->value, &upwards, by_root);
    reading_each(rule->reading, check_root, by_root);
    MAP_EACH (entry, &needs)
        map_free(&((struct need *)entry->value)->needers);
    map_free(&needs);
    propagation_free(&upwards);
}
