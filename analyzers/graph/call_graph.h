/* The edges and entries of every function, from the outlines. */
#ifndef ANALYZERS_GRAPH_CALL_GRAPH_H
#define ANALYZERS_GRAPH_CALL_GRAPH_H

#include "analyzers/program_state.h"

void call_graph_build(struct program *program);

/* For the steps of building: adds an edge to each body of `callee`, and a row of `target` unless
 * the call is direct. `edge.callee` is left open. */
void add_edges(struct program *program, struct edge edge, symbol_id callee);
void add_entry(struct program *program, symbol_id function, struct entry entry);

/* For `dispatch`, a call of a parameter: can `call`, one of its caller, pass its callee there? */
bool may_pass_callee(const struct edge *call, const struct edge *dispatch);

const struct edge *edges_at(const struct function *function, uint32_t site, size_t *count);

#endif
