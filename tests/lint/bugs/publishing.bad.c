/* An object is ready before it can be found, and withdrawn before it is destroyed. */
#include "kernel.h"

struct queue {
    struct kref ref;
    void (*on_event)(void);
};

void handle(void);

static int enter(struct xarray *queues, struct queue *queue)
{
    return xa_insert(queues, 1, queue, GFP_KERNEL);
}

int create(struct xarray *queues, struct queue *queue)
{
    int error = enter(queues, queue);

    if (error)
        return error;
    queue->on_event = handle; /* BUG: published-too-early */
    return 0;
}

struct ib_cq {
    struct ib_device_ops *ops;
    int res;
};
struct ib_device_ops {
    int (*destroy_cq)(struct ib_cq *cq, void *udata);
};
void rdma_restrack_del(int *res);

void destroy(struct ib_cq *cq)
{
    cq->ops->destroy_cq(cq, NULL);
    rdma_restrack_del(&cq->res); /* BUG: destroyed-while-listed */
}
