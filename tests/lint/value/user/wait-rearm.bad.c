/* The CQ is first armed at set-up, and again by each event's handler. */
#include <infiniband/verbs.h>

struct poller {
	struct ibv_comp_channel *channel;
	struct ibv_cq *cq;
};

void complete(uint64_t id);

int poller_open(struct poller *p, struct ibv_context *device)
{
	p->cq = ibv_create_cq(device, 64, p, p->channel, 0);
	if (!p->cq)
		return -1;
	return ibv_req_notify_cq(p->cq, 0);
}

int poller_on_readable(struct poller *p)
{
	struct ibv_cq *cq;
	struct ibv_wc wc;
	void *context;
	int n;

	if (ibv_get_cq_event(p->channel, &cq, &context)) /* BUG: cq-wait-sequence */
		return -1;
	ibv_ack_cq_events(cq, 1);
	while ((n = ibv_poll_cq(cq, 1, &wc)) > 0)
		complete(wc.wr_id);
	return n;
}
