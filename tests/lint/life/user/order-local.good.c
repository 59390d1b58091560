/* All objects are made and released in one function. */
#include <string.h>
#include <infiniband/verbs.h>

int try_region(struct ibv_context *context, void *memory)
{
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_mr *mr;

    if (!pd)
        return -1;
    mr = ibv_reg_mr(pd, memory, 64, 0);
    if (!mr) {
        ibv_dealloc_pd(pd);
        return -1;
    }
    ibv_dereg_mr(mr);
    ibv_dealloc_pd(pd);
    return 0;
}
