/* A device in software that completes every send at once. It cannot receive. */
#include <linux/spinlock.h>
#include <rdma/ib_verbs.h>

#define LOOP_MTU 4096

struct loop_cq {
	struct ib_cq ibcq;
	spinlock_t lock;
	struct ib_wc last;
	bool full;
};

static int loop_create_cq(struct ib_cq *ibcq, int entries)
{
	ibcq->cqe = 1;
	spin_lock_init(&container_of(ibcq, struct loop_cq, ibcq)->lock);
	return 0;
}

static int loop_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct loop_cq *cq = container_of(ibcq, struct loop_cq, ibcq);
	unsigned long flags;
	int polled;

	spin_lock_irqsave(&cq->lock, flags);
	polled = cq->full && num_entries > 0;
	if (polled) {
		*wc = cq->last;
		cq->full = false;
	}
	spin_unlock_irqrestore(&cq->lock, flags);
	return polled;
}

static int loop_create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr)
{
	return attr->send_cq ? 0 : -EINVAL;
}

static int loop_post_send(struct ib_qp *qp, const struct ib_send_wr *wr,
			  const struct ib_send_wr **bad_wr)
{
	struct loop_cq *cq = container_of(qp->send_cq, struct loop_cq, ibcq);
	unsigned long flags;

#ifdef CONFIG_RDMA_LOOP_DEBUG
	pr_err("loop: sending %u bytes\n", wr->length);
#endif
	spin_lock_irqsave(&cq->lock, flags);
	cq->last.wr_cqe = wr->wr_cqe;
	cq->last.status = wr->length > LOOP_MTU ? IB_WC_LOC_LEN_ERR : IB_WC_SUCCESS;
	cq->full = true;
	spin_unlock_irqrestore(&cq->lock, flags);
	ib_cq_notify(&cq->ibcq);
	return 0;
}

static const struct ib_device_ops loop_dev_ops = {
	.size_ib_cq = sizeof(struct loop_cq),
	.size_ib_qp = sizeof(struct ib_qp),
	.create_cq = loop_create_cq,
	.poll_cq = loop_poll_cq,
	.create_qp = loop_create_qp,
	.post_send = loop_post_send,
};

static struct ib_device loop_device;

int loop_init(void)
{
	ib_set_device_ops(&loop_device, &loop_dev_ops);
	return ib_register_device(&loop_device, "loop0");
}
