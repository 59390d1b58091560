/* The steps that the findings of this folder have in common. */
#ifndef LINT_CONTEXT_STEPS_H
#define LINT_CONTEXT_STEPS_H

#include "lint/context/walk.h"

/* A finding that is being written. */
struct draft {
    const struct lock_survey *survey;
    struct arena *arena;
    struct lint_finding finding;
};

struct lint_place site_place(const struct lock_survey *survey, const struct site *site);
/* As the reader knows the function. */
const char *node_name(const struct node *node);
/* What the call is written as; `struct_name.member` stays as the source has it. */
const char *site_name(const struct site *site);

/* "'&conn->lock' is taken here" */
void step_taken(struct draft *draft, const struct node *holder, const struct lock_use *lock);
/* "'f' is registered here as ...", ending with `consequence`. */
void step_registered(struct draft *draft, const struct node *node,
                     const struct registration *registration, const char *consequence);
/* Where a callback is handed over, and what chose its context. */
void step_entered(struct draft *draft, const struct node *node, const struct entry *entry);
/* "'f' calls 'g'" for each call of the chain but the last. */
void step_calls(struct draft *draft, const chain_vec *chain);

/* "softirq context" */
const char *context_phrase(enum api_context context);

#endif
