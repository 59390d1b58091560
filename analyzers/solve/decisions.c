/* Edges come nearly in the order of their blocks, so a pass from the last one settles all but
 * loops. */
#include "analyzers/solve/decisions.h"

block_edge_vec deciding_edges(const struct ir_body *body, const block_edge_vec *edges,
                              uint8_t *fates, struct arena *arena)
{
    const uint8_t *ends = arena_copy(arena, fates, body->block_count);
    block_edge_vec deciding = {0};

    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = edges->count; i-- > 0;) {
            const struct block_edge *edge = &edges->items[i];
            uint8_t next = fates[body->blocks[edge->block].next[edge->edge]];

            if (!ends[edge->block] && next & ~fates[edge->block]) {
                fates[edge->block] |= next;
                grew = true;
            }
        }
    }
    VEC_EACH (edge, edges)
        if (!ends[edge->block] && fates[edge->block] & FATE_LOSES &&
            fates[body->blocks[edge->block].next[edge->edge]] == FATE_WINS)
            VEC_PUSH_IN(arena, &deciding, *edge);
    return deciding;
}
