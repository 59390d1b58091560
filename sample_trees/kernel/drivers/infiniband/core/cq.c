/* Completion queues, and the polling that calls each request's handler. */
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#define IB_POLL_BATCH 16

static void ib_process_cq(struct ib_cq *cq)
{
	struct ib_wc wcs[IB_POLL_BATCH];
	int i, count;

	while ((count = cq->device->ops.poll_cq(cq, IB_POLL_BATCH, wcs)) > 0) {
		for (i = 0; i < count; i++)
			wcs[i].wr_cqe->done(cq, &wcs[i]);
	}
}

static void ib_cq_poll_work(struct work_struct *work)
{
	ib_process_cq(container_of(work, struct ib_cq, work));
}

/* A driver calls this when the queue has new entries. */
void ib_cq_notify(struct ib_cq *cq)
{
	switch (cq->poll_ctx) {
	case IB_POLL_SOFTIRQ:
		ib_process_cq(cq);
		break;
	case IB_POLL_WORKQUEUE ... IB_POLL_UNBOUND_WORKQUEUE:
		schedule_work(&cq->work);
		break;
	default:
		break;
	}
}
EXPORT_SYMBOL(ib_cq_notify);

struct ib_cq *ib_alloc_cq(struct ib_device *device, void *context, int nr_cqe, int comp_vector,
			  enum ib_poll_context poll_ctx)
{
	struct ib_cq *cq = kzalloc(device->ops.size_ib_cq, GFP_KERNEL);
	int ret;

	if (!cq)
		return ERR_PTR(-ENOMEM);
	cq->device = device;
	cq->cq_context = context;
	cq->poll_ctx = poll_ctx;
	INIT_WORK(&cq->work, ib_cq_poll_work);
	ret = device->ops.create_cq(cq, nr_cqe);
	if (ret) {
		kfree(cq);
		return ERR_PTR(ret);
	}
	return cq;
}
EXPORT_SYMBOL(ib_alloc_cq);

void ib_free_cq(struct ib_cq *cq)
{
	cancel_work_sync(&cq->work);
	kfree(cq);
}
EXPORT_SYMBOL(ib_free_cq);
