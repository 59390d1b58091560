/* What a function can return. */
#ifndef QUERY_RESULTS_H
#define QUERY_RESULTS_H

#include "analyzers/stored_results.h"
#include "query/bodies.h"

/* Empty for a void function. */
struct stored_results query_results(struct bodies *bodies, const struct symbol *function);

#endif
