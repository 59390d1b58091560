/* How the program's own functions fail. */
#ifndef LINT_OWNERSHIP_RESULTS_H
#define LINT_OWNERSHIP_RESULTS_H

#include "lint/ownership/track.h"

/* Adds to the section how the run's function fails, and fills in `untested`. */
void results_infer(struct track *track);
/* The stand-in for a call of the program's own function whose failure the run's function does not
 * seem to test in the right way; otherwise NULL. */
const struct life_call *untested_call(const struct track *track, const struct ir_insn *insn);

#endif
