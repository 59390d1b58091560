/* The QP goes first; the PD and the CQ go in any order. */
#include "kernel.h"

struct queue {
    struct rdma_cm_id *id;
    struct ib_pd *pd;
    struct ib_qp_init_attr attr;
};

int queue_connect(struct queue *queue)
{
    struct ib_cq *cq = ib_alloc_cq_any(queue->id->device, queue, 8, 1);
    int ret;

    if (IS_ERR(cq))
        return PTR_ERR(cq);
    queue->attr.send_cq = queue->attr.recv_cq = cq;
    ret = rdma_create_qp(queue->id, queue->pd, &queue->attr);
    if (ret)
        ib_free_cq(cq);
    return ret;
}

void queue_free(struct queue *queue)
{
    ib_free_cq(queue->attr.recv_cq); /* BUG: destroy-order */
    rdma_destroy_qp(queue->id);
    ib_dealloc_pd(queue->pd);
}
