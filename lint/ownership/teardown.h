/* Destructors, held against what constructors have built. */
#ifndef LINT_OWNERSHIP_TEARDOWN_H
#define LINT_OWNERSHIP_TEARDOWN_H

#include "lint/ownership/track.h"

/* The run's own body returns, and has not failed. */
void teardown_on_success(struct track *track, struct path *path);
void teardown_on_release(struct track *track, struct path *path, const struct life_call *call,
                         const struct object *released);
/* Code without a body is given the pointer, and may release the members behind it. */
void teardown_on_unknown_code(struct track *track, struct value pointer);
void teardown_on_free(struct track *track, struct path *path, struct value memory,
                      struct spot spot);
/* The members that hold an object now. */
link_vec teardown_present(struct track *track, struct path *path);
/* After the run: the facts that a destructor needs a member which is not among those. */
key_vec teardown_obstacles(struct track *track, const link_vec *present);
/* After the run, and after all runs. */
void teardown_conclude(struct track *track);
void teardown_finish(struct life *life);
/* The fact that what is made at the site has been reported as forgotten by a destructor. */
uint64_t fact_forgotten(uint64_t site);

#endif
