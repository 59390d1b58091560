/* The one closure over the call graph: from some functions, to their callees or to their callers.
 *
 *     struct propagation search = {program, TO_CALLEES, .passes = passes, .arena = arena};
 *
 *     propagation_seed(&search, (struct arrival){handler});
 *     propagate(&search);
 *     VEC_EACH (arrival, &search.arrivals) ...
 *     propagation_free(&search);
 *
 * It goes breadth first, so the parent links give a shortest chain. On the way down, a chain keeps
 * its receiver (graph/receivers.h), and a function is arrived at once for each. */
#ifndef ANALYZERS_SOLVE_PROPAGATE_H
#define ANALYZERS_SOLVE_PROPAGATE_H

#include "analyzers/program.h"

enum direction {
    TO_CALLEES,
    TO_CALLERS,
};

struct arrival {
    const struct function *function;
    const struct edge *edge;    /* the last call; a seed may have none */
    const struct arrival *from; /* NULL for a seed */
    const void *origin;         /* the seed's own */
    const struct component *receiver;
    uint32_t depth;
    bool is_first;  /* at this function */
    bool is_marked; /* for whoever reads the arrivals */
};

typedef VEC(struct arrival *) arrival_vec;

struct propagation {
    const struct program *program;
    enum direction direction;
    void *context;
    /* Whether what has arrived goes on along the edge. It may call propagation_pass(). */
    bool (*passes)(struct propagation *propagation, const struct arrival *from,
                   const struct edge *edge);
    /* Each function has a value of a lattice, which `passes` joins into the edge's other end, and
     * it answers whether that changed. Functions are then arrived at until nothing does. */
    bool is_lattice;
    struct arena *arena; /* for the arrivals */

    arrival_vec arrivals; /* in their order */

    struct function_marks *marks;
    uint32_t round;
};

void propagation_seed(struct propagation *propagation, struct arrival seed);
/* Goes on from `from` along the edge, and straight to a function beyond its end. */
void propagation_pass(struct propagation *propagation, const struct arrival *from,
                      const struct edge *edge, const struct function *function);
void propagate(struct propagation *propagation);

/* Hands the functions' `meets_drivers` up to their callers; before any other propagation. */
void spread_meeting_drivers(struct program *program);

/* The first arrival, or NULL. */
const struct arrival *arrival_at(const struct propagation *propagation,
                                 const struct function *function);

/* Forgets the arrivals, which stay in the arena, in constant time. */
void propagation_restart(struct propagation *propagation);
void propagation_free(struct propagation *propagation);

#endif
