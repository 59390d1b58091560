/* Whether a function belongs to a program's start or end, so that what it loses does not add up. */
#ifndef ANALYZERS_SOLVE_ONCE_H
#define ANALYZERS_SOLVE_ONCE_H

#include "analyzers/solve/pass.h"

/* True for `main`, and for a function that nothing but a `main` of its own folder leads to, by
 * direct calls outside loops. */
bool task_runs_once(struct task *task);

#endif
