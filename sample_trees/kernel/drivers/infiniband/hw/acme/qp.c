#define pr_fmt(fmt) "acme: " fmt

#include "acme.h"

static struct acme_qp *to_acme_qp(struct ib_qp *qp)
{
	return container_of(qp, struct acme_qp, ibqp);
}

static void acme_ring_doorbell(struct acme_qp *qp, enum acme_opcode opcode)
{
	*container_of(qp->ibqp.device, struct acme_dev, ibdev)->doorbell = opcode;
}

static void create_qp(struct acme_qp *qp, u32 depth)
{
	qp->depth = depth;
	spin_lock_init(&qp->sq.lock);
	spin_lock_init(&qp->rq.lock);
}

int acme_create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr)
{
	if (attr->qp_type != IB_QPT_RC)
		return -EOPNOTSUPP;
	create_qp(to_acme_qp(qp), min(attr->max_wr, (u32)ACME_RING_SIZE));
	return 0;
}

int acme_destroy_qp(struct ib_qp *qp)
{
	acme_ring_doorbell(to_acme_qp(qp), ACME_OP_RESET);
	msleep(2);
	return 0;
}

static int acme_post(struct acme_qp *qp, struct acme_ring *ring, const struct acme_entry *entry)
{
	unsigned long flags;
	int ret = 0;

	spin_lock_irqsave(&ring->lock, flags);
	if (unlikely(ring->head - ring->tail >= qp->depth)) {
		pr_err("ring of %u entries is full\n", qp->depth);
		ret = -ENOMEM;
		goto out;
	}
	ring->entries[ring->head++ % ACME_RING_SIZE] = *entry;
	acme_ring_doorbell(qp, entry->opcode);
out:
	spin_unlock_irqrestore(&ring->lock, flags);
	return ret;
}

int acme_post_send(struct ib_qp *qp, const struct ib_send_wr *wr, const struct ib_send_wr **bad_wr)
{
	struct acme_entry entry = { wr->wr_cqe, wr->length, ACME_OP_SEND };

	*bad_wr = wr;
	if ((wr->send_flags & IB_SEND_INLINE) && wr->length > ACME_MAX_INLINE)
		return -EINVAL;
	return acme_post(to_acme_qp(qp), &to_acme_qp(qp)->sq, &entry);
}

int acme_post_recv(struct ib_qp *qp, const struct ib_recv_wr *wr, const struct ib_recv_wr **bad_wr)
{
	struct acme_entry entry = { wr->wr_cqe, wr->length, ACME_OP_RECV };

	*bad_wr = wr;
	return acme_post(to_acme_qp(qp), &to_acme_qp(qp)->rq, &entry);
}
