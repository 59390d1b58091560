/* The kernel's static tables: which function handles a command, and which frees an object. */
#ifndef QUERY_TRACE_TABLES_H
#define QUERY_TRACE_TABLES_H

#include "query/trace/tracer.h"

/* The rows of a channel in every kernel. */
const handler_vec *handlers_of(struct tracer *tracer, const struct channel *channel);
bool handles(const struct handler *handler, const struct sent_command *command);
/* Where the kernel begins for this row: at the handler, or at an entry that calls it. */
struct state entry_state(struct tracer *tracer, const struct handler *handler);

/* What `member` holds for a kind of object; NULL if that is not known. */
const struct symbol *object_function(struct tracer *tracer, const char *object,
                                     const struct symbol *member);

#endif
