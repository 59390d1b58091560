/* The table `assumptions`: what a walk takes for granted where the code leaves it open.
 *
 *     - {calls: [kref_put], value: zero, frees: true}   # this is not the last reference
 *     - {members: ["*.waiting"], value: zero}           # whoever set it knew the context
 *     - {calls: [pthread_mutex_trylock], fails_with: 16} # the result is 0 or EBUSY */
#ifndef LINT_CONTEXT_ASSUMPTIONS_H
#define LINT_CONTEXT_ASSUMPTIONS_H

#include "lint/checker.h"

struct assumption {
    string_vec calls, members; /* names; globs of struct_name.member */
    int64_t fails_with;        /* the only result besides 0; or 0, and then `is_zero` counts */
    bool is_zero;
    bool frees; /* the other outcome frees an object */
};

typedef VEC(struct assumption) assumption_vec;

bool assumptions_read(struct lint *lint, assumption_vec *out, struct error *err);

/* Each is NULL if there is none. */
const struct assumption *assumption_for_call(const assumption_vec *all, const char *callee);
const struct assumption *assumption_for_member(const assumption_vec *all,
                                               const struct ir_field *field);

/* Does nothing if the path knows better, unless `ends_others`. */
void assumption_apply(const struct assumption *assumption, struct path *path, struct value value,
                      bool ends_others);

/* After a call whose assumption has `fails_with`; may fork the path. */
void assume_only_failure(const struct assumption *assumption, struct path *path,
                         struct value result);

#endif
