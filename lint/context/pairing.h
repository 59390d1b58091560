/* Hooks that end the paths on which an acquisition and its release do not pair up only because the
 * interpreter has lost what ties them:
 *
 *     if (!cq->lockless) lock(...);   ...   if (!cq->lockless) unlock(...);
 *     lock_both_cqs(qp);              ...   unlock_both_cqs(qp);
 *
 * They also end a path on which a lock that cannot fail has failed, or on which a held lock is
 * freed. Ending a real path by mistake costs a finding, and never gives a false one. */
#ifndef LINT_CONTEXT_PAIRING_H
#define LINT_CONTEXT_PAIRING_H

#include "lint/context/survey.h"

/* Fills in the function's `guards`, once its sites have their `effect`. */
void find_lock_guards(struct node *node, struct arena *arena);
/* The callee's exits differ in their locks, and its result does not say which was taken. */
bool is_vague_wrapper(const struct lock_survey *survey, const struct site *site, bool is_release);

struct checker pairing_hooks(const struct lock_survey *survey);

#endif
