/* What the interpreter works out once for a body: the order of its blocks, its loops, and how long
 * its locals are needed. */
#ifndef ANALYZERS_INTERP_SHAPE_H
#define ANALYZERS_INTERP_SHAPE_H

#include "ir/ir.h"
#include "model/model.h"

struct block_shape {
    uint32_t rank;       /* its place in `order` */
    uint32_t first_step; /* the number of its first instruction; exits are numbered too */
    uint32_t first_call; /* the index of its first call among the body's */
    uint32_t loop_end;   /* for a loop's head: the rank of the loop's last block */
    bool is_loop_head;   /* the target of an edge that goes back in `order` */
    bool is_join;
    uint64_t live; /* the tracked locals that may be read from here on before they are written */
};

struct local_shape {
    uint32_t last_step; /* it is not needed after this one */
    uint64_t live_bit;  /* 0 unless it is tracked: one of the first that are written often */
    bool is_assigned;   /* by any instruction, or through its address */
    bool is_counter;    /* some assignment computes it from itself */
};

struct shape {
    /* The reachable blocks. A loop's blocks stand together, its head first, and loops nest. */
    uint32_t *order;
    struct block_shape *blocks;
    struct local_shape *locals;
    uint32_t step_count, call_count;
    /* The model's entry for each call, looked up by the first run that needs them. */
    const struct api_function **apis;
    const struct model *model;
    enum world world;
};

struct shape *shape_of(const struct ir_body *body, struct arena *arena);

#endif
