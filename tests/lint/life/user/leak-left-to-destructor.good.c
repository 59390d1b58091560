/* A failed set-up leaves its objects to the destructor, which the caller runs. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct lane {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

static void lane_close(struct lane *lane)
{
    if (lane->cq)
        ibv_destroy_cq(lane->cq);
    if (lane->pd)
        ibv_dealloc_pd(lane->pd);
    free(lane);
}

static int lane_fill(struct lane *lane, struct ibv_context *context)
{
    lane->pd = ibv_alloc_pd(context);
    if (!lane->pd)
        return -1;
    lane->cq = ibv_create_cq(context, 8, NULL, NULL, 0);
    return lane->cq ? 0 : -1;
}

struct lane *lane_open(struct ibv_context *context)
{
    struct lane *lane = calloc(1, sizeof *lane);

    if (!lane)
        return NULL;
    if (lane_fill(lane, context)) {
        lane_close(lane);
        return NULL;
    }
    return lane;
}

void lane_retire(struct lane *lane)
{
    lane_close(lane);
}
