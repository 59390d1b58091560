/* The domain is used at once. */
#include "kernel.h"

struct ib_pd *open_domain(struct ib_device *device, unsigned *key)
{
    struct ib_pd *pd = ib_alloc_pd(device, 0);

    if (IS_ERR(pd))
        return pd;
    *key = pd->local_dma_lkey;
    return pd;
}
