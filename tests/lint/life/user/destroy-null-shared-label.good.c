/* One label serves every failure. */
#include <infiniband/verbs.h>

int probe(struct ibv_context *context)
{
    struct ibv_cq *cq = NULL;
    struct ibv_pd *pd = ibv_alloc_pd(context);
    int ret = -1;

    if (!pd)
        return -1;
    cq = ibv_create_cq(context, 8, NULL, NULL, 0);
    if (!cq)
        goto out;
    ret = ibv_req_notify_cq(cq, 0);
out:
    if (cq)
        ibv_destroy_cq(cq);
    ibv_dealloc_pd(pd);
    return ret;
}
