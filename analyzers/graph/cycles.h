/* The strongly connected components of the call graph. */
#ifndef ANALYZERS_GRAPH_CYCLES_H
#define ANALYZERS_GRAPH_CYCLES_H

#include "analyzers/program_state.h"

/* Gives each function, by its index, a number that it shares with exactly those that it can both
 * call and be called by, along the edges that `counts` accepts. A callee's is never greater than
 * its caller's. The caller frees the array. */
uint32_t *number_cycles(const struct program *program, bool (*counts)(const struct edge *edge));

#endif
