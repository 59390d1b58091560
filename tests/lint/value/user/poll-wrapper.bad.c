/* The count comes through a wrapper, and the entries go to a helper. */
#include <infiniband/verbs.h>

struct queue {
	struct ibv_cq *cq;
	struct ibv_wc done[16];
	unsigned long bytes;
};

static int harvest(struct queue *q)
{
	return ibv_poll_cq(q->cq, 16, q->done);
}

static void account(struct queue *q, const struct ibv_wc *wc)
{
	if (wc->status == IBV_WC_SUCCESS)
		q->bytes += wc->byte_len;
}

int progress(struct queue *q)
{
	int got = harvest(q);

	if (got < 0)
		return -1;
	for (int i = 0; i < 16; i++) /* BUG: poll-cq-result */
		account(q, &q->done[i]);
	return got;
}
