/* The domain is found again through the region. */
#include <string.h>
#include <infiniband/verbs.h>

struct ibv_mr *pin(struct ibv_context *context, void *memory, size_t size)
{
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_mr *mr;

    if (!pd)
        return NULL;
    mr = ibv_reg_mr(pd, memory, size, 0);
    if (!mr) {
        return NULL; /* BUG: resource-leak */
    }
    return mr;
}

void unpin(struct ibv_mr *mr)
{
    struct ibv_pd *pd = mr->pd;

    ibv_dereg_mr(mr);
    ibv_dealloc_pd(pd);
}
