/* Where a way can go from a state. */
#ifndef QUERY_TRACE_MOVES_H
#define QUERY_TRACE_MOVES_H

#include "query/trace/tracer.h"

/* `channel` is the one by which the way entered the kernel, or NULL. `unknown` is set to words
 * on a call there that cannot be followed, if there is one. */
move_vec moves_from(struct tracer *tracer, const struct state *state, const struct channel *channel,
                    const char **unknown);

/* The driver or provider whose own code the function is; NULL for common code. */
const struct driver *owner_of(struct tracer *tracer, const struct symbol *function);
bool is_operation(const struct tracer *tracer, const struct symbol *member);

#endif
