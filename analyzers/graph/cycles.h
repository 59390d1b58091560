/* Whose summaries each function's run may use, and the recursions among those. */
#ifndef ANALYZERS_GRAPH_CYCLES_H
#define ANALYZERS_GRAPH_CYCLES_H

#include "analyzers/program_state.h"

/* Sets every function's `needs` and `cycle`. */
void find_cycles(struct program *program);

/* For sorting pointers to functions: callees come first. */
int compare_cycles(const void *left, const void *right);

#endif
