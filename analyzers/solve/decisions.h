/* The branches that decide whether a body comes to some blocks. */
#ifndef ANALYZERS_SOLVE_DECISIONS_H
#define ANALYZERS_SOLVE_DECISIONS_H

#include "base/vec.h"
#include "ir/ir.h"

/* From `block` to its next[edge]. */
struct block_edge {
    uint32_t block, edge;
};

typedef VEC(struct block_edge) block_edge_vec;

enum block_fate {
    FATE_WINS = 1,
    FATE_LOSES = 2,
};

/* `fates` has a set for each block, and starts with the blocks at which a path ends. Each other
 * block gets the fates that `edges` can lead it to. The result is the edges from a block that may
 * lose to one that can only win. */
block_edge_vec deciding_edges(const struct ir_body *body, const block_edge_vec *edges,
                              uint8_t *fates, struct arena *arena);

#endif
