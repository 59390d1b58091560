/* Branches on state that the run knows nothing about. */
#ifndef LINT_OWNERSHIP_CONSISTENCY_H
#define LINT_OWNERSHIP_CONSISTENCY_H

#include "lint/ownership/track.h"

void consistency_on_store(struct track *track, const struct ir_expr *lvalue);
/* Notes a branch on something that the run knows nothing about. */
void consistency_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                         struct value tested);
bool is_unknown_branch(const struct track *track, const struct step *step);
/* True if such a branch, since `cause`, stands right before the spot and could have avoided it.
 * A test of another pointer for NULL may be left out. */
bool has_unknown_guard(const struct track *track, struct spot spot, struct spot cause,
                       bool counts_pointers);
/* False if the path has found one unchanged setting to be both true and false. */
bool trace_is_consistent(const struct track *track, const struct step *trace);

#endif
