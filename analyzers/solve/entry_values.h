/* The pass from callers to callees: each function's parameters, joined over its callers, and its
 * final run. Stores the facts at its calls. */
#ifndef ANALYZERS_SOLVE_ENTRY_VALUES_H
#define ANALYZERS_SOLVE_ENTRY_VALUES_H

#include "analyzers/program_state.h"

/* Returns the order of the pass, callers first; the caller frees it. */
function_list entry_values_update(struct program *program);

#endif
