/* Exits that lose one object for one cause. */
#ifndef LINT_OWNERSHIP_EXITS_H
#define LINT_OWNERSHIP_EXITS_H

#include "lint/ownership/candidate.h"

/* Of the reported candidates that share a cause, all but one become notes, and get it as their
 * `leader`. `failing` is the set of endings that are failures. */
void exits_group(struct track *track, unsigned failing);
/* Names the other exits in the leader's finding. */
void exits_add_steps(struct track *track, const struct candidate *leader,
                     struct lint_finding *finding);

#endif
