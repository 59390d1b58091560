/* Deeds: what a function may do, itself or through any chain of calls, whatever their conditions.
 *
 * A survey states the deeds of each body. Later passes ask about any function, and the closure over
 * its callers is made when a deed is first asked about. Deferred calls, and those through a table
 * that each driver fills, are not followed. */
#ifndef ANALYZERS_SOLVE_DEEDS_H
#define ANALYZERS_SOLVE_DEEDS_H

#include "analyzers/solve/pass.h"

typedef uint64_t deed_id;

/* By name, so that a function can be asked about which the asker does not mention. */
deed_id deed_calls(const char *function);
deed_id deed_mentions(symbol_id member);

/* These are for a pass before the first question about the deed, which may be any key of a fact. */
void task_does(struct task *task, deed_id deed);
void deeds_survey_calls(struct task *task);
/* Only members that are pointers. */
void deeds_survey_members(struct task *task);

bool task_may_do(struct task *task, symbol_id function, deed_id deed);
/* By its callee, or a function that it is given. */
bool call_may_do(struct task *task, const struct ir_call *call, deed_id deed);
/* True if any function does it itself. */
bool deed_is_done(struct task *task, deed_id deed);

/* For pass.c. */
uint64_t deeds_answer(struct solver *solver, deed_id deed);
void deeds_free(struct solver *solver);

#endif
