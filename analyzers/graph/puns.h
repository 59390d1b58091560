/* Type punning: bytes that are stored as one member and read as another, through a union, a cast
 * or a copy. A function pointer can travel that way, unseen by the copies of an outline. */
#ifndef ANALYZERS_GRAPH_PUNS_H
#define ANALYZERS_GRAPH_PUNS_H

#include "analyzers/program_state.h"

/* Adds the body's puns to its outline. */
void find_puns(const struct ir_body *body, const struct model *model, enum world world,
               struct outline *outline, struct arena *arena);

/* What is stored in the member `stored` can be read as `read`. Either is SLOT_UNKNOWN for bytes
 * that are no function pointer's member. */
struct overlap {
    const struct function *body; /* one that has the pun */
    struct slot stored, read;
    bool is_evident; /* one expression shows both types; otherwise a `void *` lies between */
};

typedef VEC(struct overlap) overlap_vec;

/* Of the puns in all used bodies. */
overlap_vec find_overlaps(struct program *program, struct arena *arena);

#endif
