/* The arguments of a call, as they are written. */
#ifndef QUERY_ARGUMENTS_H
#define QUERY_ARGUMENTS_H

#include "query/calls.h"
#include "query/file_names.h"

struct argument {
    const char *text;         /* on one line, without comments; NULL if it is unknown */
    struct token first, last; /* in the calling file, unless the macro supplies it */
    bool is_from_macro;       /* the body of the macro that makes the call has this text */
};

typedef VEC(struct argument) argument_vec;

/* In the callee's order. A macro that makes the call is followed through its own body, but not
 * through further macros: then there are none. `names` is the file of the call. */
argument_vec arguments_of(struct query *query, const struct file_names *names,
                          const struct call_site *site);

#endif
