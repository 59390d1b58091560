/* A new CQ is armed before the first wait. */
#include <infiniband/verbs.h>

int first_event(struct ibv_context *device, struct ibv_comp_channel *channel)
{
	struct ibv_cq *cq = ibv_create_cq(device, 16, NULL, channel, 0), *woken;
	void *context;
	int rc = 0;

	if (!cq)
		return -1;
	rc = ibv_req_notify_cq(cq, 0);
	if (!rc)
		rc = ibv_get_cq_event(channel, &woken, &context);
	if (!rc)
		ibv_ack_cq_events(woken, 1);
	ibv_destroy_cq(cq);
	return rc;
}

void complete(uint64_t id);

int serve(struct ibv_cq *cq)
{
	struct ibv_wc wc[16];
	struct ibv_cq *woken;
	void *context;
	int n;

	for (;;) {
		if (ibv_get_cq_event(cq->channel, &woken, &context))
			return -1;
		ibv_ack_cq_events(woken, 1);
		if (ibv_req_notify_cq(woken, 0))
			return -1;
		do {
		n = ibv_poll_cq(woken, 16, wc);
		if (n < 0)
			return -1;
		for (int i = 0; i < n; i++)
			complete(wc[i].wr_id);
		} while (n > 0);
	}
}
