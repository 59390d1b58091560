/* The two directions of a trace. Each fills the route and unfolds it. */
#ifndef QUERY_TRACE_DIRECTIONS_H
#define QUERY_TRACE_DIRECTIONS_H

#include "query/trace/route.h"

void trace_down(struct route *route, const symbol_vec *functions);
void trace_up(struct route *route, const symbol_vec *functions);

/* The name that a user calls the function by. */
const char *called_name(struct query *query, const struct symbol *function);

#endif
