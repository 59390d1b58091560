/* Orders of the call graph, and passes over them on several threads.
 *
 * A function may wait for any that comes before it in the pass, and must not look at one that
 * comes after. So the outcome does not depend on the number of threads. */
#ifndef ANALYZERS_SOLVE_SCHEDULE_H
#define ANALYZERS_SOLVE_SCHEDULE_H

#include "analyzers/program_state.h"

/* Every function but initializers, callers first along the edges that `counts` accepts, except
 * for those that close a cycle. Functions that need not wait for each other stand together. Sets
 * `position`; the caller frees the list. */
function_list schedule_callers_first(struct program *program,
                                     bool (*counts)(const struct edge *edge));
void schedule_run(struct program *program, const function_list *order,
                  void (*work)(struct program *program, struct function *function,
                               struct worker *worker));

/* Calls `work` for each cycle of graph/cycles.h, most of which are one function, callees first. It
 * may wait for any function whose `cycle` is less than its own. */
typedef void cycle_work(void *context, const function_list *cycle, struct worker *worker);
void schedule_cycles(struct program *program, cycle_work *work, void *context);

void schedule_wait(struct program *program, const struct function *function);

/* A body for the worker's interpreter. A worker keeps a bounded number, so this one is valid only
 * until `work` returns. */
NEVER_NULL const struct ir_body *worker_body(struct program *program, struct worker *worker,
                                             const struct function *function);
/* Between two pieces of work: drops the scratch memory, and the bodies if they take too much. */
void worker_tidy(struct worker *worker);
void worker_free(struct worker *worker);

#endif
