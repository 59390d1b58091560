/* The helper unwinds, and then its caller runs the destructor. */
#include <string.h>
#include <infiniband/verbs.h>

struct lane {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

static int lane_fill(struct lane *lane, struct ibv_context *context)
{
    lane->pd = ibv_alloc_pd(context);
    if (!lane->pd)
        return -1;
    lane->cq = ibv_create_cq(context, 8, NULL, NULL, 0);
    if (lane->cq)
        return 0;
    ibv_dealloc_pd(lane->pd);
    lane->pd = NULL;
    return -1;
}

static void lane_empty(struct lane *lane)
{
    if (lane->cq)
        ibv_destroy_cq(lane->cq);
    if (lane->pd)
        ibv_dealloc_pd(lane->pd);
}

int lane_open(struct lane *lane, struct ibv_context *context)
{
    memset(lane, 0, sizeof *lane);
    if (lane_fill(lane, context) == 0)
        return 0;
    lane_empty(lane);
    return -1;
}
