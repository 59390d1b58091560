/* A failed creation sets errno, so main stops; otherwise the CQ is armed. */
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdio.h>
static struct ibv_comp_channel *wake;
static struct ibv_cq *queue;
static int prepare(struct ibv_context *dev)
{
	wake = ibv_create_comp_channel(dev);
	if (!wake)
		return -1;
	queue = ibv_create_cq(dev, 16, NULL, wake, 0);
	if (!queue) {
		fprintf(stderr, "no CQ: %d\n", errno);
		return -errno;
	}
	if (ibv_req_notify_cq(queue, 0))
		return -1;
	return 0;
}
int run(struct ibv_context *dev)
{
	struct ibv_cq *cq;
	void *cookie;
	if (prepare(dev))
		return 1;
	if (ibv_get_cq_event(wake, &cq, &cookie))
		return 1;
	ibv_ack_cq_events(cq, 1);
	return 0;
}
