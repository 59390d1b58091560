/* The domain is used at once. */
#include "kernel.h"

struct ib_pd *open_domain(struct ib_device *device, unsigned *key)
{
    struct ib_pd *pd = ib_alloc_pd(device, 0);

    *key = pd->local_dma_lkey; /* BUG: err-ptr-check */
    return pd;
}
