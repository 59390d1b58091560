/* A finding that is being written, from what confirm() found. */
#ifndef LINT_CHECKS_DRAFT_H
#define LINT_CHECKS_DRAFT_H

#include "analyzers/solve/confirm.h"
#include "lint/checker.h"

struct draft {
    struct arena *arena;
    struct lint_finding finding;
};

struct code_place call_place(const struct call_record *call);

#define step_at(draft, place, ...) \
    witness_add(&(draft)->finding.steps, (draft)->arena, place, __VA_ARGS__)
/* "'spin_lock' takes '&conn->lock'" */
void step_taken(struct draft *draft, const struct function_record *holder,
                const struct lock_use *lock);
/* "'f' is given as 'ops.member'", ending with `consequence`. */
void step_registered(struct draft *draft, const struct function_record *function,
                     const struct registration *registration, const char *consequence);
/* Where a callback is handed over, and what chose its context. */
void step_entered(struct draft *draft, const struct function_record *function,
                  const struct entry *entry);
/* "'f' calls 'g'" for each call of the chain but the last. */
void step_calls(struct draft *draft, const call_chain *chain);

/* "softirq context" */
const char *context_phrase(enum api_context context);

/* The call to mend: the lowest in a function that nothing but the chain's root leads to. In user
 * space, a fault that is reached through a callee is always placed at the call. */
const struct call_record *call_to_mend(const struct reading *reading, const call_chain *chain);

/* confirm(), which says so if it was cut short. */
void lint_confirm(struct lint *lint, struct question *question);

#endif
