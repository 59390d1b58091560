/* Which method of C++ overrides which. */
#ifndef QUERY_OVERRIDES_H
#define QUERY_OVERRIDES_H

#include "query/query.h"

struct override {
    int64_t first;     /* the virtual method as its topmost class declares it */
    int64_t overrider; /* that itself, if it has a body */
};

typedef VEC(struct override) override_vec;

/* All of the index, by their ids. */
override_vec query_overrides(struct query *query);

#endif
