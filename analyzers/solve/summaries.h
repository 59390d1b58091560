/* The pass from callees to callers: each function's plain run, and its summary. */
#ifndef ANALYZERS_SOLVE_SUMMARIES_H
#define ANALYZERS_SOLVE_SUMMARIES_H

#include "analyzers/program_state.h"

void summaries_update(struct program *program);

/* For the first body of a symbol: what a call of any of its bodies does. NULL if not known. */
const struct summary *summary_of(struct program *program, const struct function *function);

/* What the plain run found; it is run again unless this process made it. After the pass only. */
struct call_facts plain_call_facts(struct program *program, const struct function *function,
                                   struct worker *worker);

#endif
