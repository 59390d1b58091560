/* The destructor is run on a half-built object. */
#include <stdio.h>
#include <stdlib.h>
#include <infiniband/verbs.h>

struct lane {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
    struct ibv_mr *mr;
    char bytes[64];
};

void lane_free(struct lane *lane)
{
    ibv_dereg_mr(lane->mr);
    if (lane->cq)
        ibv_destroy_cq(lane->cq);
    if (lane->pd)
        ibv_dealloc_pd(lane->pd);
    free(lane);
}

struct lane *lane_new(struct ibv_context *context)
{
    struct lane *lane = calloc(1, sizeof *lane);

    if (!lane)
        return NULL;
    if (!(lane->pd = ibv_alloc_pd(context))) {
        perror("pd");
        goto fail;
    }
    if (!(lane->cq = ibv_create_cq(context, 8, NULL, NULL, 0)))
        goto fail;
    if (!(lane->mr = ibv_reg_mr(lane->pd, lane->bytes, sizeof lane->bytes, 0)))
        goto fail;
    return lane;
fail:
    lane_free(lane); /* BUG: destroy-null */
    return NULL;
}
