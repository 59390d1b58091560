/* Which blocks of a function only clean up after a failure. */
#ifndef ANALYZERS_SOLVE_FAILING_H
#define ANALYZERS_SOLVE_FAILING_H

#include "analyzers/solve/stored_program.h"

/* A flag for each reachable block: every path through it returns NULL or an error. None is set in
 * a function that cannot succeed, since that has no other path to prefer. */
const bool *failing_blocks(struct stored_program *program, enum world world,
                           const struct ir_body *body, struct arena *arena);

#endif
