#include "acme.h"

int acme_create_cq(struct ib_cq *cq, int entries)
{
	if (entries < 1 || entries > ACME_RING_SIZE)
		return -EINVAL;
	cq->cqe = entries;
	spin_lock_init(&container_of(cq, struct acme_cq, ibcq)->ring.lock);
	return 0;
}

static void acme_fill_wc(const struct acme_entry *entry, struct ib_wc *wc)
{
	wc->wr_cqe = entry->cqe;
	wc->byte_len = entry->length;
	switch (entry->status) {
	case ACME_OK:
		wc->status = IB_WC_SUCCESS;
		break;
	case ACME_TOO_LONG:
		wc->status = IB_WC_LOC_LEN_ERR;
		break;
	case ACME_BAD_OPCODE:
		wc->status = IB_WC_LOC_QP_OP_ERR;
		break;
	case ACME_TIMEOUT:
		wc->status = IB_WC_RETRY_EXC_ERR;
		break;
	default:
		wc->status = IB_WC_GENERAL_ERR;
	}
}

int acme_poll_cq(struct ib_cq *cq, int num_entries, struct ib_wc *wc)
{
	struct acme_ring *ring = &container_of(cq, struct acme_cq, ibcq)->ring;
	unsigned long flags;
	int polled = 0;

	spin_lock_irqsave(&ring->lock, flags);
	while (polled < num_entries && ring->tail != ring->head)
		acme_fill_wc(&ring->entries[ring->tail++ % ACME_RING_SIZE], &wc[polled++]);
	spin_unlock_irqrestore(&ring->lock, flags);
	return polled;
}
