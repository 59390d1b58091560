#include "analyzers/summary_locks.h"

#include <string.h>

static bool may_overlap(const struct number *a, const struct number *b)
{
    return !a || !b || a->width != b->width || number_overlaps(a, b);
}

/* False if the result or the arguments tell a caller which of the two it is. */
static bool look_alike(const struct summary *summary, const struct outcome *a,
                       const struct outcome *b)
{
    for (uint32_t i = 0; i < summary->param_count; i++)
        if (!may_overlap(a->params[i], b->params[i]))
            return false;
    return may_overlap(a->result.known.range, b->result.known.range);
}

static bool surely_holds(const struct outcome *outcome, const struct lock *lock)
{
    for (const struct summary_lock *other = outcome->locks;
         other < outcome->locks + outcome->lock_count; other++)
        if (other->is_certain && !other->is_release && other->lock.kind == lock->kind &&
            (place_equal(&other->lock.place, &lock->place) ||
             strcmp(other->lock.text, lock->text) == 0))
            return true;
    return false;
}

static bool is_doubtful(const struct summary *summary, const struct outcome *outcome,
                        const struct lock *lock)
{
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        if (look_alike(summary, outcome, &summary->outcomes[i]) &&
            !surely_holds(&summary->outcomes[i], lock))
            return true;
    /* A semaphore or a bit that a function leaves taken is a credit, given back elsewhere. */
    return lock->kind == LOCK_SEMAPHORE || lock->kind == LOCK_BIT;
}

static bool surely_sleeps(const struct summary *summary, const struct outcome *outcome)
{
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        if (look_alike(summary, outcome, &summary->outcomes[i]) &&
            summary->outcomes[i].task_state != API_TASK_NOT_RUNNING)
            return false;
    return true;
}

/* With `function` 0, no acquisition stays. */
static const struct summary *pruned(const struct summary *summary, symbol_id function,
                                    struct arena *arena)
{
    if (!summary)
        return NULL;
    struct summary *copy = arena_copy(arena, summary, sizeof *summary);

    copy->outcomes = ARENA_ARRAY(arena, struct outcome, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count; i++) {
        const struct outcome *outcome = &summary->outcomes[i];
        struct outcome *kept = &copy->outcomes[i];

        *kept = *outcome;
        kept->locks = ARENA_ARRAY(arena, struct summary_lock, outcome->lock_count);
        kept->lock_count = 0;
        for (const struct summary_lock *lock = outcome->locks;
             lock < outcome->locks + outcome->lock_count; lock++)
            if (lock->is_release || (function && (lock->lock.function == function ||
                                                  !is_doubtful(summary, outcome, &lock->lock))))
                kept->locks[kept->lock_count++] = *lock;
        if (outcome->task_state == API_TASK_NOT_RUNNING &&
            !(function && surely_sleeps(summary, outcome)))
            kept->task_state = API_TASK_UNCHANGED;
    }
    return copy;
}

const struct summary *without_doubtful_locks(const struct summary *summary, symbol_id function,
                                             struct arena *arena)
{
    return pruned(summary, function, arena);
}

const struct summary *without_acquisitions(const struct summary *summary, struct arena *arena)
{
    return pruned(summary, 0, arena);
}
