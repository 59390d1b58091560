/* The part of the survey that runs the interpreter. */
#ifndef LINT_CONTEXT_LOCAL_LOCKS_H
#define LINT_CONTEXT_LOCAL_LOCKS_H

#include "lint/context/survey.h"

/* Fills in the locks of every site, and every function's exits. */
void find_local_locks(struct lock_survey *survey);

/* The call in the run's own body that `insn`, in the path's current frame, is part of. */
const struct ir_insn *outermost_call(const struct path *path, const struct ir_insn *insn);

#endif
