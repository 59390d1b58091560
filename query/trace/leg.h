/* One leg of a way: through the library, a provider or the kernel's core. */
#ifndef QUERY_TRACE_LEG_H
#define QUERY_TRACE_LEG_H

#include "query/trace/route.h"

struct leg_exit {
    struct move move;
    struct stop *from;
    unsigned depth; /* of `from` */
    bool is_chosen;
};

struct leg {
    struct tracer *tracer;
    const struct channel *channel; /* that led into the kernel, or NULL */
    VEC(struct stop *) stops;
    VEC(struct leg_exit) exits; /* the nearest first */
    const char *unknown;
};

/* Goes wherever the moves from `start` lead, up to the exits. */
struct leg explore_leg(struct tracer *tracer, const struct state *start,
                       const struct channel *channel, bool with_errors);

const struct state *state_before(const struct leg_exit *exit);
/* True if the function of `later` is called, directly or not, by that of `exit`. */
bool leads_on_to(const struct leg_exit *exit, const struct leg_exit *later);
/* Adds to the route the shortest ways to the exit, and those one call longer; but not the exit. */
void keep_ways_to(const struct leg_exit *exit, struct route *route);

#endif
