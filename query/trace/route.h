/* The moves that a trace has kept, as a graph, and that graph as a tree of hops. */
#ifndef QUERY_TRACE_ROUTE_H
#define QUERY_TRACE_ROUTE_H

#include "query/trace/tracer.h"

struct route {
    struct tracer *tracer;
    struct map nodes; /* by state */
    hop_vec hops;
};

void route_add(struct route *route, const struct state *from, const struct move *move);
/* `detail` is what the end's note names: a member, a pointer. It may be NULL. */
void route_end(struct route *route, const struct state *state, enum hop_end end,
               const char *detail);
/* Appends to `hops` the tree below `root`, or above it for an upward trace. */
void route_unfold(struct route *route, const struct state *root);

#endif
