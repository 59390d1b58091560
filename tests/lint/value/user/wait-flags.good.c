/* Polling and waiting lie in helpers, and their caller puts them in order. */
#include <infiniband/verbs.h>

void complete(uint64_t id);

static int sweep(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n, total = 0;

	while ((n = ibv_poll_cq(cq, 1, &wc)) > 0) {
		complete(wc.wr_id);
		total++;
	}
	return n < 0 ? -1 : total;
}

static int sleep_on(struct ibv_comp_channel *channel)
{
	struct ibv_cq *cq;
	void *context;

	if (ibv_get_cq_event(channel, &cq, &context))
		return -1;
	ibv_ack_cq_events(cq, 1);
	return 0;
}

int serve(struct ibv_cq *cq)
{
	for (;;) {
		if (ibv_req_notify_cq(cq, 0) || sweep(cq) < 0)
			return -1;
		if (sleep_on(cq->channel))
			return -1;
	}
}
