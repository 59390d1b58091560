/* The status of a completion is known before its other members are used. */
#include <arpa/inet.h>
#include <stdio.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>

struct counters {
	unsigned long bytes, receives, sends, lost;
	uint32_t last;
};

void requeue(uint64_t id);

int count_first(struct ibv_cq *cq, struct counters *c)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);

	if (n <= 0)
		return n;
	c->bytes += wc.byte_len; /* BUG: wc-invalid-field */
	if (wc.status)
		return -1;
	return 1;
}

int on_failure(struct ibv_cq *cq, struct counters *c)
{
	struct ibv_wc wc[4];
	int n = ibv_poll_cq(cq, 4, wc);

	for (int i = 0; i < n; i++) {
		uint32_t length = wc[i].byte_len;

		if (wc[i].status != IBV_WC_SUCCESS) {
			fprintf(stderr, "opcode %d failed\n", wc[i].opcode);
			if (wc[i].opcode == IBV_WC_RECV) /* BUG: wc-invalid-field */
				requeue(wc[i].wr_id);
			continue;
		}
		if (wc[i].opcode == IBV_WC_RECV)
			c->bytes += length;
	}
	return n;
}

static void tally(struct counters *c, const struct ibv_wc *wc)
{
	if (wc->opcode & IBV_WC_RECV) /* BUG: wc-invalid-field */
		c->receives++;
	else
		c->sends++;
}

int through_helper(struct ibv_cq *cq, struct counters *c)
{
	struct ibv_wc wc;
	int n;

	while ((n = ibv_poll_cq(cq, 1, &wc)) > 0)
		tally(c, &wc);
	return n;
}

int immediate(struct rdma_cm_id *id, struct counters *c)
{
	struct ibv_wc wc;

	if (rdma_get_recv_comp(id, &wc) <= 0 || wc.status != IBV_WC_SUCCESS)
		return -1;
	c->last = ntohl(wc.imm_data); /* BUG: wc-invalid-field */
	return 0;
}

int flushed_only(struct ibv_cq *cq, struct counters *c)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);

	if (n <= 0)
		return n;
	switch (wc.status) {
	case IBV_WC_WR_FLUSH_ERR:
		c->lost++;
		return 0;
	default:
		c->bytes += wc.byte_len; /* BUG: wc-invalid-field */
		return 1;
	}
}
