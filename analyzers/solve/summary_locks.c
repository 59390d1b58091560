#include "analyzers/solve/summary_locks.h"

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

static bool releases_place(const struct outcome *outcome, const struct place *place)
{
    for (uint32_t i = 0; i < outcome->lock_count; i++)
        if (outcome->locks[i].is_release && place_equal(&outcome->locks[i].lock.place, place))
            return true;
    return false;
}

/* True if it only releases, and among that two locks of one class. */
static bool unlocks_a_pair(const struct outcome *outcome)
{
    bool has_pair = false;

    for (uint32_t i = 0; i < outcome->lock_count; i++) {
        const struct lock *lock = &outcome->locks[i].lock;

        if (!outcome->locks[i].is_release)
            return false;
        for (uint32_t j = 0; j < i; j++)
            has_pair |= lock->place.root == PLACE_PARAM &&
                        lock->function == outcome->locks[j].lock.function &&
                        lock_same_class(lock, &outcome->locks[j].lock);
    }
    return has_pair;
}

/* A function that unlocks two queues, or one if they are the same, leaves neither locked. Gives the
 * outcome that unlocks both, or NULL. */
static const struct outcome *whole_pair(const struct summary *summary,
                                        const struct outcome *outcome)
{
    for (uint32_t i = 0; i < summary->outcome_count && outcome->lock_count; i++) {
        const struct outcome *other = &summary->outcomes[i];
        bool covers = unlocks_a_pair(other) && look_alike(summary, outcome, other);

        for (uint32_t j = 0; j < outcome->lock_count && covers; j++)
            covers = outcome->locks[j].is_release &&
                     releases_place(other, &outcome->locks[j].lock.place);
        if (covers && other->lock_count >= outcome->lock_count)
            return other;
    }
    return NULL;
}

static struct outcome pruned_outcome(const struct summary *summary, const struct outcome *outcome,
                                     symbol_id function, struct arena *arena)
{
    const struct outcome *pair = whole_pair(summary, outcome);
    const struct outcome *source = pair ? pair : outcome;
    struct outcome kept = *outcome;

    kept.locks = ARENA_ARRAY(arena, struct summary_lock, source->lock_count);
    kept.lock_count = 0;
    for (uint32_t i = 0; i < source->lock_count; i++) {
        struct summary_lock lock = source->locks[i];

        lock.is_certain |= pair != NULL;
        if (lock.is_release || lock.lock.function == function ||
            !is_doubtful(summary, outcome, &lock.lock))
            kept.locks[kept.lock_count++] = lock;
    }
    if (outcome->task_state == API_TASK_NOT_RUNNING && !surely_sleeps(summary, outcome))
        kept.task_state = API_TASK_UNCHANGED;
    return kept;
}

const struct summary *without_doubtful_locks(const struct summary *summary, symbol_id function,
                                             struct arena *arena)
{
    if (!summary)
        return NULL;
    struct summary *copy = arena_copy(arena, summary, sizeof *summary);

    copy->outcomes = ARENA_ARRAY(arena, struct outcome, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        copy->outcomes[i] = pruned_outcome(summary, &summary->outcomes[i], function, arena);
    return copy;
}
