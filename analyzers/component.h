/* Components, and which of them a chain of calls can enter: see analyzers/graph/receivers.h. */
#ifndef ANALYZERS_COMPONENT_H
#define ANALYZERS_COMPONENT_H

#include "base/vec.h"

/* Code that is built together: a link target, or else a folder. */
struct component {
    uint64_t id;    /* the same in every run */
    bool is_driver; /* it fills a table of operations that is `per_driver` */
    uint32_t driver_number;
    VEC(const struct component *) libraries; /* drivers that it calls, as hfi1 calls rdmavt */
};

bool builds_on(const struct component *driver, const struct component *library);

/* `here` holds the function that a chain comes to. Either argument may be NULL. */
const struct component *receiver_at(const struct component *here, const struct component *receiver);
bool receiver_owns(const struct component *receiver, const struct component *here);
bool receiver_admits(const struct component *receiver, const struct component *here);

#endif
