/* From the interpreter's result to the forms that are stored. */
#ifndef ANALYZERS_SOLVE_CALL_FACTS_H
#define ANALYZERS_SOLVE_CALL_FACTS_H

#include "analyzers/program_state.h"
#include "analyzers/solve/site_args.h"

/* For a run whose parameters' values could be falsified by callers outside the index. What it
 * finds beyond the plain run is marked, and it decides nothing about locks or dead code. */
struct assumption {
    struct call_facts plain;
    const struct site_args *params;
};

/* `assumption` may be NULL. */
struct call_facts call_facts_make(const struct program *program, const struct function *function,
                                  const struct interp_result *result,
                                  const struct assumption *assumption, struct arena *arena);

#endif
