/* ibv_get_cq_event returns 0 or -1, so '< 0' sees every failure. */
#include <errno.h>
#include <infiniband/verbs.h>
struct link { struct ibv_comp_channel *wake; struct ibv_cq *cq; };
int on_readable(struct link *l)
{
	struct ibv_cq *which = NULL;
	void *cookie = NULL;

	if (ibv_get_cq_event(l->wake, &which, &cookie) < 0)
		return errno == EAGAIN ? 0 : -1;
	ibv_ack_cq_events(l->cq, 1);
	return ibv_req_notify_cq(which, 0);
}
