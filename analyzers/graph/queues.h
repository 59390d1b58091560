/* Ties each completion handler to the queues that it can be posted to, and so to their contexts. */
#ifndef ANALYZERS_GRAPH_QUEUES_H
#define ANALYZERS_GRAPH_QUEUES_H

#include "analyzers/program_state.h"

/* Adds entries, and edges from the calls that run a queue directly. Needs the holdings. */
void queues_tie_callbacks(struct program *program);

#endif
