#include <rdma/rdma_cma.h>
long start_timer(int ms, void *cookie);
int has_room(void);
int on_listener(struct rdma_event_channel *channel)
{
	struct rdma_cm_event *ev;
	int rc = 0;
	if (rdma_get_cm_event(channel, &ev))
		return -1;
	if (ev->event == RDMA_CM_EVENT_CONNECT_REQUEST) {
#ifndef NO_TIMER
		start_timer(3000, ev->id);
#endif
		if (!has_room() || rdma_accept(ev->id, NULL)) {
			rdma_reject(ev->id, NULL, 0); /* BUG: connect-request-dropped */
			rc = -1;
		}
	}
	rdma_ack_cm_event(ev);
	return rc;
}
