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

static bool releases_class_of(const struct outcome *outcome, const struct lock *lock)
{
    for (uint32_t i = 0; i < outcome->lock_count; i++)
        if (outcome->locks[i].is_release && lock_same_class(&outcome->locks[i].lock, lock))
            return true;
    return false;
}

static bool releases_two(const struct summary *summary, const struct lock *lock)
{
    for (const struct outcome *outcome = summary->outcomes;
         outcome < summary->outcomes + summary->outcome_count; outcome++)
        for (const struct summary_lock *other = outcome->locks;
             other < outcome->locks + outcome->lock_count; other++)
            if (other->is_release && other->lock.function == lock->function &&
                lock_same_class(&other->lock, lock) &&
                !place_equal(&other->lock.place, &lock->place))
                return true;
    return false;
}

static void add_release(struct outcome *outcome, struct summary_lock release)
{
    uint32_t at = 0;

    while (at < outcome->lock_count &&
           !(outcome->locks[at].is_release &&
             place_equal(&outcome->locks[at].lock.place, &release.lock.place)))
        at++;
    if (at == outcome->lock_count)
        outcome->locks[outcome->lock_count++] = release;
    outcome->locks[at].is_certain = true;
}

/* A function that unlocks two queues, or one if they are the same, leaves neither locked. */
static void pair_releases(const struct summary *summary, const struct outcome *outcome,
                          struct outcome *kept)
{
    for (const struct outcome *other = summary->outcomes;
         other < summary->outcomes + summary->outcome_count; other++)
        for (const struct summary_lock *lock = other->locks;
             lock < other->locks + other->lock_count; lock++)
            if (lock->is_release && lock->lock.place.root == PLACE_PARAM &&
                releases_two(summary, &lock->lock) && releases_class_of(outcome, &lock->lock) &&
                look_alike(summary, outcome, other))
                add_release(kept, *lock);
}

/* With `function` 0, no acquisition stays. */
static const struct summary *pruned(const struct summary *summary, symbol_id function,
                                    struct arena *arena)
{
    if (!summary)
        return NULL;
    struct summary *copy = arena_copy(arena, summary, sizeof *summary);
    size_t room = 0;

    for (uint32_t i = 0; i < summary->outcome_count; i++)
        room += summary->outcomes[i].lock_count;
    copy->outcomes = ARENA_ARRAY(arena, struct outcome, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count; i++) {
        const struct outcome *outcome = &summary->outcomes[i];
        struct outcome *kept = &copy->outcomes[i];

        *kept = *outcome;
        kept->locks = ARENA_ARRAY(arena, struct summary_lock, room);
        kept->lock_count = 0;
        for (const struct summary_lock *lock = outcome->locks;
             lock < outcome->locks + outcome->lock_count; lock++)
            if (lock->is_release || (function && (lock->lock.function == function ||
                                                  !is_doubtful(summary, outcome, &lock->lock))))
                kept->locks[kept->lock_count++] = *lock;
        pair_releases(summary, outcome, kept);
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

bool releases_a_lock(const struct summary *summary)
{
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        for (uint32_t j = 0; j < summary->outcomes[i].lock_count; j++)
            if (summary->outcomes[i].locks[j].is_release)
                return true;
    return false;
}
