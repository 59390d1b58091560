#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>

int quiesce(struct ibv_comp_channel *channel)
{
	struct ibv_cq *woken = NULL;
	void *cookie;
	unsigned seen = 0;

	while (ibv_get_cq_event(channel, &woken, &cookie) == 0)
		seen++;
	if (seen)
		ibv_ack_cq_events(woken, seen); /* BUG: cq-event-ack */
	return errno == EAGAIN ? 0 : -1;
}

int open_pair(struct ibv_context *dev, struct ibv_comp_channel *channel, struct ibv_cq *cq[2])
{
	cq[0] = ibv_create_cq(dev, 64, NULL, channel, 0);
	cq[1] = ibv_create_cq(dev, 64, NULL, channel, 0);
	if (!cq[0] || !cq[1] || ibv_req_notify_cq(cq[0], 0) || ibv_req_notify_cq(cq[1], 0))
		abort();
	return 0;
}
