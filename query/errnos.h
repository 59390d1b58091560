/* Error numbers: those that the indexed headers define, and else the C library's. */
#ifndef QUERY_ERRNOS_H
#define QUERY_ERRNOS_H

#include "query/query.h"

struct error_number {
    const char *name;
    int64_t value;       /* positive */
    const char *message; /* or NULL */
    struct place place;  /* without a file if only the C library has it */
};

typedef VEC(struct error_number) error_number_vec;

/* By value, one for each. They live as long as the session. */
const error_number_vec *error_numbers(struct query *query);
/* Each is NULL if there is none. A sign is ignored, and so is the case of a name. */
const struct error_number *errno_of_value(struct query *query, int64_t value);
const struct error_number *errno_named(struct query *query, const char *name);

#endif
