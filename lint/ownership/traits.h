/* What the text of a function says. */
#ifndef LINT_OWNERSHIP_TRAITS_H
#define LINT_OWNERSHIP_TRAITS_H

#include "lint/ownership/track.h"

struct traits {
    kind_set own_releases;
    kind_set releases;    /* also through its callees */
    bool uses_api;        /* or looks at an offer */
    bool drops_reference; /* and so may release anything, if only later */
    bool dispatches;      /* it calls through a pointer */
    bool takes_count;     /* it releases a number of resources that is no constant */
};

NEVER_NULL const struct traits *traits_of(struct track *track, const struct ir_body *body);
void life_survey(void *self, struct task *task);
/* For a member or a global; otherwise 0. */
uint64_t counter_key(const struct ir_expr *lvalue);
/* Likewise, for what the first argument is the address of. */
uint64_t addressed_counter(const struct ir_call *call);
/* True if it may count resources. */
bool is_counter(const struct track *track, uint64_t key);
bool sets_counter(const struct track *track, const struct ir_body *body);

#endif
