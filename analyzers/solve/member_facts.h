/* A function's accesses of members, with the locks that its own code holds at each. */
#ifndef ANALYZERS_SOLVE_MEMBER_FACTS_H
#define ANALYZERS_SOLVE_MEMBER_FACTS_H

#include "analyzers/blob.h"
#include "analyzers/program.h"

/* From a run that wanted sites, in the form of db/accesses.h; empty if there are none. */
struct blob member_facts_make(const struct program *program, const struct ir_body *body,
                              const struct interp_result *result, struct arena *arena);

#endif
