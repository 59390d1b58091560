/* The CQ is armed, then emptied, and only then waited for. */
#include <infiniband/verbs.h>

struct worker {
	struct ibv_comp_channel *channel;
	struct ibv_cq *cq;
	int stop;
};

void complete(uint64_t id);

static int drain(struct worker *w)
{
	struct ibv_wc wc[16];
	int n;

	do {
		n = ibv_poll_cq(w->cq, 16, wc);
		for (int i = 0; i < n; i++)
			complete(wc[i].wr_id);
	} while (n == 16);
	return n < 0 ? -1 : 0;
}

int run_late(struct worker *w)
{
	struct ibv_cq *cq;
	void *context;

	while (!w->stop) {
		if (ibv_get_cq_event(w->channel, &cq, &context))
			return -1;
		ibv_ack_cq_events(cq, 1);
		if (ibv_req_notify_cq(cq, 0) || drain(w))
			return -1;
	}
	return 0;
}

int run_one_each(struct worker *w)
{
	struct ibv_cq *cq;
	struct ibv_wc wc;
	void *context;
	int n;

	for (;;) {
		if (ibv_get_cq_event(w->channel, &cq, &context))
			return -1;
		ibv_ack_cq_events(cq, 1);
		if (ibv_req_notify_cq(cq, 0))
			return -1;
		while ((n = ibv_poll_cq(cq, 1, &wc)) > 0)
			complete(wc.wr_id);
		if (n < 0)
			return -1;
	}
}

int next_completion(struct worker *w, struct ibv_wc *wc)
{
	struct ibv_cq *cq;
	void *context;
	int n;

	while ((n = ibv_poll_cq(w->cq, 1, wc)) == 0) {
		if (ibv_req_notify_cq(w->cq, 0))
			return -1;
		if ((n = ibv_poll_cq(w->cq, 1, wc)) != 0)
			break;
		if (ibv_get_cq_event(w->channel, &cq, &context))
			return -1;
		ibv_ack_cq_events(cq, 1);
	}
	return n;
}
