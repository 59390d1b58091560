/* Which blocks of a function only clean up after a failure. */
#ifndef QUERY_TRACE_ERROR_PATHS_H
#define QUERY_TRACE_ERROR_PATHS_H

#include "ir/ir.h"
#include "query/conventions.h"

/* A flag for each reachable block: every path through it returns NULL or an error. */
const bool *error_blocks(const struct ir_body *body, const struct conventions *conventions,
                         struct arena *arena);

#endif
