/* Here 0 is the failure. */
#include <infiniband/verbs.h>

struct pair {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

int pair_ready(struct pair *pair, struct ibv_context *context)
{
    pair->pd = ibv_alloc_pd(context);
    if (!pair->pd)
        return 0;
    pair->cq = ibv_create_cq(context, 8, NULL, NULL, 0);
    if (!pair->cq) {
        ibv_dealloc_pd(pair->pd);
        return 0;
    }
    if (ibv_req_notify_cq(pair->cq, 0)) {
        return 0; /* BUG: resource-leak */
    }
    return 1;
}
