/* The CQ is released by the same predicate that chose its maker. */
#include "kernel.h"

struct queue {
    struct ib_cq *cq;
    int is_polled;
};

int queue_open(struct queue *queue, struct ib_device *device)
{
    if (queue->is_polled)
        queue->cq = ib_alloc_cq_any(device, queue, 8, 1);
    else
        queue->cq = ib_cq_pool_get(device, 8, 0, 1);
    return IS_ERR(queue->cq) ? PTR_ERR(queue->cq) : 0;
}

void queue_close(struct queue *queue)
{
    if (queue->is_polled)
        ib_destroy_cq(queue->cq); /* BUG: release-mismatch */
    else
        ib_cq_pool_put(queue->cq, 8);
}
