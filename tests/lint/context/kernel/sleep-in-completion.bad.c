/* Only the flag that its CQ was made with says whether a handler may sleep. */
#include <kernel.h>

struct queue { struct ib_cqe cqe; struct rdma_cm_id *id; };

static void fail_queue(struct queue *queue)
{
	rdma_disconnect(queue->id); /* BUG: sleep-in-atomic */
}

static void recv_done(struct ib_cq *cq, struct ib_wc *wc)
{
	if (wc->status)
		fail_queue(cq->cq_context);
}

struct ib_cq *queue_open(struct queue *queue, struct ib_device *device)
{
	queue->cqe.done = recv_done;
	return ib_alloc_cq(device, queue, 16, 0, IB_POLL_SOFTIRQ);
}
