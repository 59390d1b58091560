/* Which of the locks that a function returns with its callers get to see.
 * To leave out an acquisition makes no LOCK2 wrong; releases always stay. */
#ifndef ANALYZERS_SOLVE_SUMMARY_LOCKS_H
#define ANALYZERS_SOLVE_SUMMARY_LOCKS_H

#include "analyzers/interp/summary.h"

/* A lock that a caller could only take for half held is most often one whose release the analysis
 * has missed, and would spread to every function above. It is kept only in the summary of the
 * `function` that takes it. The same goes for a sleeping state, without that exception. */
const struct summary *without_doubtful_locks(const struct summary *summary, symbol_id function,
                                             struct arena *arena);

#endif
