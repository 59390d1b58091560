/* Orders of the call graph, and passes over them on several threads.
 *
 * A function may wait for any that comes before it in the pass, and must not look at one that
 * comes after. So the outcome does not depend on the number of threads. */
#ifndef ANALYZERS_SOLVE_SCHEDULE_H
#define ANALYZERS_SOLVE_SCHEDULE_H

#include "analyzers/program_state.h"

enum direction {
    CALLEES_FIRST,
    CALLERS_FIRST,
};

/* Every function but initializers, along the edges that `counts` accepts, except for those that
 * close a cycle. Functions that need not wait for each other stand together. Sets `position`;
 * the caller frees the list. */
function_list schedule_order(struct program *program, enum direction direction,
                             bool (*counts)(const struct edge *edge));

void schedule_run(struct program *program, const function_list *order,
                  void (*work)(struct program *program, struct function *function,
                               struct worker *worker));
void schedule_wait(struct program *program, const struct function *function);

/* A body for the worker's interpreter, valid until `work` returns. */
NEVER_NULL const struct ir_body *worker_body(struct program *program, struct worker *worker,
                                             const struct function *function);

#endif
