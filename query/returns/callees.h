/* Where a result can come from at a call: through pointers, and across the system call. */
#ifndef QUERY_RETURNS_CALLEES_H
#define QUERY_RETURNS_CALLEES_H

#include "query/trace.h"

struct callee {
    const struct symbol *function;
    const struct driver *driver; /* that the way is for from there on; or NULL */
    const char *through;         /* the member or the command; or NULL */
    struct place site;
};

typedef VEC(struct callee) callee_vec;

struct callee_finder {
    struct drivers *drivers;
    hop_vec hops; /* the trace of the function that was asked about; may be empty */
};

/* What the call through a pointer at `site` can run for `driver`, which may be NULL. None if that
 * is not known, or if the pointer serves many unrelated users. */
callee_vec callees_behind(const struct callee_finder *finder, const struct symbol *caller,
                          const struct place *site, const struct driver *driver);
/* The kernel's handlers of the commands that the function sends. */
callee_vec command_handlers(const struct callee_finder *finder, const struct symbol *sender,
                            const struct driver *driver);

#endif
