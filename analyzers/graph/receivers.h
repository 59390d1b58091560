/* The receiver of a chain of calls: the driver whose device it works on. Once a chain is inside one
 * driver, a table of operations leads to that driver alone, or to a library that it builds on. */
#ifndef ANALYZERS_GRAPH_RECEIVERS_H
#define ANALYZERS_GRAPH_RECEIVERS_H

#include "analyzers/program_state.h"

/* Finds the components that are drivers, and their libraries. */
void find_drivers(struct program *program);

/* The receiver of a chain once it has come to `function`; both are NULL while there is none. */
const struct component *receiver_in(const struct function *function,
                                    const struct component *receiver);
/* For small sets of receivers. Past 64 drivers some share a bit, and a chain may go unexplored. */
static inline uint64_t receiver_bit(const struct component *receiver)
{
    return receiver ? UINT64_C(1) << receiver->driver_number % 64 : 0;
}

bool receiver_allows(const struct component *receiver, const struct edge *edge);

/* Whether the callee is the receiver's own, and not just one of those that it allows. */
bool receiver_decides(const struct component *receiver, const struct edge *edge);

#endif
