/* The id may go before the QP, unless the QP is destroyed through it. */
#include "kernel.h"

struct queue {
    struct rdma_cm_id *id;
    struct ib_qp *qp;
};

void queue_free(struct queue *queue)
{
    rdma_destroy_id(queue->id);
    rdma_destroy_qp(queue->id); /* BUG: use-after-release */
}
