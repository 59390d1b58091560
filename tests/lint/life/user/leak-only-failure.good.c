/* The destructor needs every member, so a failed set-up cannot be left to it. */
#include <errno.h>
#include <infiniband/verbs.h>

struct ring {
    struct ibv_pd *pd;
    struct ibv_mr *mr;
    char bytes[64];
};

int ring_open(struct ring *ring, struct ibv_context *context)
{
    ring->pd = ibv_alloc_pd(context);
    if (!ring->pd)
        return -errno;
    ring->mr = ibv_reg_mr(ring->pd, ring->bytes, sizeof ring->bytes, 0);
    if (!ring->mr) {
        ibv_dealloc_pd(ring->pd);
        return -1;
    }
    return 0;
}

void ring_close(struct ring *ring)
{
    ibv_dereg_mr(ring->mr);
    ibv_dealloc_pd(ring->pd);
}
