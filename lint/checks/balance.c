/* A function's own text cannot tell a wrapper from a slip, so the program is asked. Returning with
 * a lock is meant if a caller releases it; releasing a lock that was not taken is meant if a
 * caller holds it. A callback needs a partner beside it that does the opposite, and a function
 * that only unseen code calls gets the benefit of the doubt unless its own exits disagree. */
#include <string.h>

#include "analyzers/solve/propagate.h"
#include "base/hash.h"
#include "base/languages.h"
#include "lint/checks/lock_rule.h"

struct imbalance {
    const struct function_record *record;
    const struct exit *exit;
    const struct lock_use *lock;
};

struct balance {
    const struct reading *reading;
    struct map
        one_sided; /* by side_key(): unseen code can call what only takes, or only releases */
    VEC(struct imbalance) imbalances;
    struct map
        faulty; /* the functions that have one or inherit one, and their calls that cause it */
    struct map vague; /* the functions that return with a lock only if a callee may have */
    struct arena arena;
};

/* Whether callers count on a change. */
struct inquiry {
    const struct balance *balance;
    const struct lock_use *lock;
    bool is_expected;
};

static uint64_t side_key(const struct function_record *record, lock_class class, bool is_release)
{
    return hash_number(hash_number((uintptr_t)record->function->component, class), is_release);
}

static bool has_change(const struct exit *exit, const struct lock_use *lock)
{
    VEC_EACH (other, &exit->locks)
        if (other->class == lock->class && other->kind == lock->kind &&
            other->is_release == lock->is_release)
            return true;
    return false;
}

static bool passes_on(const struct function_record *record, const struct lock_use *lock)
{
    VEC_EACH (exit, &record->exits)
        if (has_change(exit, lock))
            return true;
    return false;
}

/* A wrapper's lock has a class only for its caller. */
static bool may_be_same(const struct lock_use *theirs, const struct lock_use *lock)
{
    return theirs->kind == lock->kind && !theirs->is_release &&
           (theirs->class == lock->class || !theirs->class || !lock->class);
}

static bool is_released_after(const struct call_record *call, const struct lock_use *lock)
{
    VEC_EACH (taken, &call->taken)
        if (may_be_same(taken, lock) && taken->is_released)
            return true;
    return false;
}

static bool is_held_at(const struct call_record *call, const struct lock_use *lock)
{
    VEC_EACH (held, &call->held)
        if (may_be_same(held, lock))
            return true;
    return false;
}

/* The caller does the opposite somewhere, though the interpreter could not tie the two. */
static bool may_undo(const struct function_record *caller, const struct lock_use *lock)
{
    VEC_EACH (call, &caller->calls) {
        if (lock->is_release && lock->class && find_class(&call->taken, lock->class))
            return true;
        VEC_EACH (held, &call->held)
            if (!lock->is_release && held->is_release && held->kind == lock->kind &&
                held->class == lock->class)
                return true;
    }
    return false;
}

/* A callee returns with such a lock in an object of its own finding, which no summary can say. */
static bool may_come_from_a_callee(const struct reading *reading,
                                   const struct function_record *record,
                                   const struct lock_use *lock)
{
    VEC_EACH (call, &record->calls)
        if (call->callee && !find_class(&call->taken, lock->class))
            VEC_EACH (exit, &record_of(reading, call->callee)->exits)
                if (find_class(&exit->locks, lock->class))
                    return true;
    return false;
}

/* It comes from a callee that can give the same result without it. */
static bool may_not_be_taken(const struct reading *reading, const struct call_record *call)
{
    const struct function_record *callee = lock_wrapper_of(reading, call);

    if (!callee)
        return false;
    VEC_EACH (with, &callee->exits)
        VEC_EACH (without, &callee->exits)
            if (with->locks.count && !without->locks.count && (with->results & without->results) &&
                (with->results != RESULT_ZERO || without->results == RESULT_ZERO) &&
                (with->results & without->results) != RESULT_ERROR)
                return true;
    return false;
}

static bool has_direct_callers(const struct function_record *record)
{
    VEC_EACH (edge, &record->function->callers)
        if ((*edge)->kind == EDGE_DIRECT)
            return true;
    return false;
}

static bool is_for_unseen_callers(const struct function_record *record)
{
    const struct function *function = record->function;

    if (is_header_file(function->path))
        return true;
    return !function->callers.count && !record->registrations.count && !function->entries.count &&
           strcmp(function->name, "main") != 0;
}

static bool asks_caller(struct propagation *upwards, const struct arrival *from,
                        const struct edge *edge)
{
    struct inquiry *inquiry = upwards->context;
    const struct lock_use *lock = inquiry->lock;
    const struct call_record *call = call_of_edge(inquiry->balance->reading, edge);

    (void)from;
    /* A caller that lint does not check, or a lock primitive, may do anything. */
    inquiry->is_expected |=
        edge->passes_context && !record_of(inquiry->balance->reading, edge->caller)->is_read;
    if (!call || (edge->is_per_object && edge->kind == EDGE_POINTER))
        return false;
    inquiry->is_expected |=
        (lock->is_release ? is_held_at(call, lock) : is_released_after(call, lock)) ||
        may_undo(call->caller, lock);
    return !inquiry->is_expected && (passes_on(call->caller, lock) || !lock->class);
}

static bool has_partner(const struct balance *balance, const struct function_record *record,
                        const struct lock_use *lock)
{
    return map_find(&balance->one_sided, side_key(record, lock->class, !lock->is_release));
}

/* ANSWER_MAYBE if only unseen callers could tell. */
static enum answer callers_expect(const struct balance *balance, struct propagation *upwards,
                                  const struct function_record *record, const struct lock_use *lock)
{
    struct inquiry inquiry = {balance, lock};

    upwards->context = &inquiry;
    propagation_restart(upwards);
    propagation_seed(upwards, (struct arrival){record->function});
    propagate(upwards);
    upwards->context = NULL;
    if (inquiry.is_expected)
        return ANSWER_YES;
    VEC_EACH (each, &upwards->arrivals) {
        const struct function_record *holder = record_of(balance->reading, (*each)->function);

        if ((*each)->from && (*each)->from->is_marked) {
            (*each)->is_marked = true;
            continue;
        }
        if (is_for_unseen_callers(holder) ||
            (!has_direct_callers(holder) && has_partner(balance, holder, lock)))
            return ANSWER_MAYBE;
        /* Unseen code could release a lock from so far down only through a function for that. */
        (*each)->is_marked = !lock->is_release && lock->class && holder->function->is_static &&
                             !has_partner(balance, holder, lock);
    }
    return ANSWER_NO;
}

/* The function takes the lock without having released it first, so it does not start with it. */
static bool takes_it_first(const struct function_record *record, const struct lock_use *lock)
{
    VEC_EACH (call, &record->calls) {
        const struct lock_use *taken = find_class(&call->taken, lock->class);
        bool was_released = false;

        VEC_EACH (held, &call->held)
            was_released |= held->is_release && held->class == lock->class;
        if (taken && !was_released && !lock_kind_nests(lock->kind) &&
            strcmp(taken->text, lock->text) == 0 &&
            call->pos.line <= record->calls.items[lock->site].pos.line)
            return true;
    }
    return false;
}

static bool takes_such_a_lock(const struct function_record *record, const struct lock_use *lock)
{
    VEC_EACH (call, &record->calls)
        VEC_EACH (taken, &call->taken)
            if (may_be_same(taken, lock))
                return true;
    return false;
}

/* A lock that comes with an object goes wherever that object is handed. */
static bool travels_with_an_object(const struct balance *balance,
                                   const struct function_record *record,
                                   const struct lock_use *lock)
{
    if (!lock->is_release)
        return record->calls.items[lock->site].returns_pointer;
    VEC_EACH (call, &record->calls)
        if (call->returns_pointer && call->callee && !call->callee->is_inline &&
            (find_class(&call->taken, lock->class) || !takes_it_first(record, lock)) &&
            takes_such_a_lock(record_of(balance->reading, call->callee), lock))
            return true;
    return false;
}

static bool is_mistake(const struct balance *balance, const struct imbalance *change,
                       enum answer is_expected)
{
    const struct function_record *record = change->record;
    const struct exit *exit = change->exit;
    const struct lock_use *lock = change->lock;
    unsigned balanced_results = 0;

    if (lock->is_release &&
        (is_vague_wrapper(balance->reading, &record->calls.items[lock->site], true) ||
         may_come_from_a_callee(balance->reading, record, lock)))
        return false;
    /* In a long function, merged paths can lose what a conditional acquisition depended on. */
    if (lock->is_release && record->guards.count &&
        is_held_at(&record->calls.items[lock->site], lock))
        return false;
    if (travels_with_an_object(balance, record, lock))
        return false;
    if (lock->is_release)
        return takes_it_first(record, lock) ? is_expected != ANSWER_YES
                                            : is_expected == ANSWER_NO && lock->class;
    if (is_expected == ANSWER_NO)
        return true;
    if (!is_released_after(&record->calls.items[lock->site], lock))
        return is_expected == ANSWER_MAYBE && lock->class && !lock_kind_nests(lock->kind) &&
               !is_header_file(record->function->path) && !has_partner(balance, record, lock);
    /* Other paths release it: could a caller tell from the result that this one does not? */
    VEC_EACH (other, &record->exits)
        if (!has_change(other, lock) && (other->has_released || other->results == RESULT_ERROR))
            balanced_results |= other->results;
    /* A result that merely might be 0 does not clash with a success that keeps the lock. */
    if (exit->results == RESULT_ZERO && balanced_results == ANY_RESULT &&
        !has_direct_callers(record))
        return false;
    if (is_expected == ANSWER_MAYBE)
        return (exit->results & balanced_results) || exit->results == RESULT_ERROR;
    return exit->results == RESULT_ERROR && (balanced_results & RESULT_ERROR);
}

bool has_imbalance(const struct balance *balance, const struct function_record *function)
{
    return map_find(&balance->faulty, (uintptr_t)function) != NULL;
}

static bool is_inherited(const struct balance *balance, const struct call_record *call)
{
    for (uint32_t i = 0; i < call->edge_count; i++)
        if (has_imbalance(balance, record_of(balance->reading, call->edges[i].callee)))
            return true;
    return false;
}

bool is_rightly_held(const struct balance *balance, const struct link *link,
                     const struct lock_use *hold)
{
    const struct call_record *first = link->first->call,
                             *taken_at = &first->caller->calls.items[hold->site];
    uint32_t paths = 0;

    VEC_EACH (lock, &first->held)
        paths += lock->site == hold->site && lock->kind == hold->kind && !lock->is_release
                     ? lock->paths
                     : 0;
    return !is_inherited(balance, taken_at) &&
           !map_find(&balance->vague, (uintptr_t)taken_at->callee) &&
           (paths >= first->paths || !map_find(&balance->faulty, (uintptr_t)taken_at));
}

static void judge_function(struct balance *balance, struct propagation *upwards,
                           const struct function_record *record)
{
    VEC_EACH (exit, &record->exits) {
        VEC_EACH (lock, &exit->locks) {
            const struct call_record *call = &record->calls.items[lock->site];
            const struct imbalance change = {record, exit, lock};

            if (!lock->is_release && !is_inherited(balance, call) &&
                (may_not_be_taken(balance->reading, call) ||
                 map_find(&balance->vague, (uintptr_t)call->callee))) {
                map_add(&balance->vague, (uintptr_t)record->function);
                continue;
            }
            /* What a guard seems to leave is a loss of precision, also for the callers. */
            if (!is_inherited(balance, call) && !call->is_guarded) {
                if (!is_mistake(balance, &change, callers_expect(balance, upwards, record, lock)))
                    continue;
                VEC_PUSH_IN(&balance->arena, &balance->imbalances, change);
            }
            map_add(&balance->faulty, (uintptr_t)record);
            map_add(&balance->faulty, (uintptr_t)call);
        }
    }
}

static void *judge_balance(struct lint *lint)
{
    struct balance *balance = xcalloc(1, sizeof *balance);
    struct propagation upwards = {lint->program, TO_CALLERS, .passes = asks_caller,
                                  .arena = &balance->arena};

    balance->reading = lint_reading(lint);
    VEC_EACH (record, &balance->reading->unbalanced)
        VEC_EACH (exit, &(*record)->exits)
            VEC_EACH (lock, &exit->locks)
                if ((!has_direct_callers(*record) || !(*record)->function->is_static) &&
                    (lock->is_release ||
                     !is_released_after(&(*record)->calls.items[lock->site], lock) ||
                     exit->results != RESULT_ERROR))
                    map_add(&balance->one_sided, side_key(*record, lock->class, lock->is_release));
    VEC_EACH (record, &balance->reading->unbalanced)
        judge_function(balance, &upwards, *record);
    propagation_free(&upwards);
    return balance;
}

static void free_balance(void *shared)
{
    struct balance *balance = shared;

    map_free(&balance->one_sided);
    map_free(&balance->faulty);
    map_free(&balance->vague);
    arena_free(&balance->arena);
    free(balance);
}

const struct balance *balance_of(struct lint *lint)
{
    static const struct lint_shared BALANCE = {judge_balance, free_balance};

    return lint_shared(lint, &BALANCE);
}

/* Where the path goes past the release: the return, unless balanced paths use that too. */
static struct ir_pos place_to_mend(const struct imbalance *imbalance)
{
    const struct exit *exit = imbalance->exit;

    if (imbalance->lock->is_release)
        return imbalance->record->calls.items[imbalance->lock->site].pos;
    VEC_EACH (other, &imbalance->record->exits)
        if (other->block == exit->block && !has_change(other, imbalance->lock) && exit->jump.line)
            return exit->jump;
    return exit->pos;
}

/* Masked interrupts that come with a spinlock are not a fault of their own. */
static bool comes_with_a_lock(const struct imbalance *imbalance)
{
    VEC_EACH (other, &imbalance->exit->locks)
        if (other > imbalance->lock && other->site == imbalance->lock->site)
            return true;
    return false;
}

static const char *describe(const struct lock_use *lock, struct arena *arena)
{
    static const char *const MASKED[LOCK_KIND_COUNT] = {[LOCK_IRQ] = "interrupts",
                                                        [LOCK_BOTTOM_HALF] = "bottom halves",
                                                        [LOCK_PREEMPT] = "preemption"};

    if (MASKED[lock->kind] && lock->is_release)
        return arena_printf(arena, "this enables %s, which this path has not disabled",
                            MASKED[lock->kind]);
    if (MASKED[lock->kind])
        return arena_printf(arena, "this path returns with %s disabled", MASKED[lock->kind]);
    return arena_printf(arena,
                        lock->is_release ? "'%s' is released on a path that does not hold it"
                                         : "this path returns with '%s' still held",
                        lock->text);
}

void check_balance(const struct lock_rule *rule)
{
    VEC_EACH (imbalance, &rule->balance->imbalances) {
        const struct lock_use *lock = imbalance->lock;
        const struct call_record *call = &imbalance->record->calls.items[lock->site];
        struct draft draft = {rule->lint->arena, {rule->rule}};

        if (!has_kind(rule->kinds, lock->kind) || comes_with_a_lock(imbalance))
            continue;
        draft.finding.place = code_place_in(imbalance->record->function, place_to_mend(imbalance));
        draft.finding.message = describe(lock, draft.arena);
        if (lock->is_release)
            draft.finding.advice = "Take the lock first, or take this path around the release.";
        else
            step_at(&draft, call_place(call), "'%s' takes '%s'", call->name, lock->text);
        VEC_EACH (step, &imbalance->exit->witness)
            VEC_PUSH_IN(draft.arena, &draft.finding.steps, *step);
        lint_report(rule->lint, &draft.finding);
    }
}
