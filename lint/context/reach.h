/* Closures over the survey's calls. They ignore conditions, so they hold for no fewer functions
 * than the real paths do. Each costs time in step with the number of calls. */
#ifndef LINT_CONTEXT_REACH_H
#define LINT_CONTEXT_REACH_H

#include "lint/context/survey.h"

enum site_role {
    SITE_PASSES, /* what its targets reach, it reaches */
    SITE_HITS,
    SITE_STOPS,
};

/* For each function, by its index: whether it can get to a call that hits. */
bool *reach_upwards(const struct lock_survey *survey, struct arena *arena,
                    enum site_role (*role)(void *context, const struct site *site), void *context);
/* Whether one of the call's targets has its flag set. */
bool site_reaches(const struct lock_survey *survey, const struct site *site, const bool *flags);

/* Whether a fault in `node` is its own, and not its caller's: every way to it comes through `top`.
 * In user space, a fault that is reached through a callee is always placed at the call. */
bool is_only_below(const struct lock_survey *survey, const struct node *node,
                   const struct node *top);

bool runs_only_in_handlers(const struct lock_survey *survey, const struct node *node);

/* The classes of the locks that each function can wait for, itself or below. */
struct lock_reach {
    const struct lock_survey *survey;
    struct map numbers; /* of the classes, counted from 1 */
    size_t class_count, words;
    uint64_t **sets; /* by function; NULL for none */
    struct arena arena;
};

const struct lock_reach *lock_reach_of(struct lint *lint);
/* From 0; the class must be one that some site takes. */
size_t class_number(const struct lock_reach *reach, lock_class class);
bool node_may_take(const struct lock_reach *reach, const struct node *node, lock_class class);
/* Adds the classes that the call can wait for to `set`, which has `words` words. */
void site_may_take(const struct lock_reach *reach, const struct site *site, uint64_t *set);

static inline bool set_has(const uint64_t *set, size_t number)
{
    return set && (set[number / 64] >> number % 64 & 1);
}

static inline void set_add(uint64_t *set, size_t number)
{
    set[number / 64] |= UINT64_C(1) << number % 64;
}

#endif
