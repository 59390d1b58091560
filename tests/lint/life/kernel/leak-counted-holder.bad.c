/* The last reference releases what a failed set-up has made. */
#include "kernel.h"

struct link {
    struct kref kref;
    struct ib_pd *pd;
    struct ib_cq *cq;
};

static void link_release(struct kref *kref)
{
    struct link *link = (struct link *)kref;

    if (!IS_ERR(link->cq))
        ib_free_cq(link->cq);
    ib_dealloc_pd(link->pd);
    kfree(link);
}

int link_open(struct link *link, struct ib_device *device)
{
    link->pd = ib_alloc_pd(device, 0);
    if (IS_ERR(link->pd))
        return PTR_ERR(link->pd);
    link->cq = ib_alloc_cq_any(device, link, 8, 1);
    if (IS_ERR(link->cq)) {
        return -ENOMEM; /* BUG: leak-on-error-path */
    }
    return 0;
}

void link_put(struct link *link)
{
    kref_put(&link->kref, link_release);
}
