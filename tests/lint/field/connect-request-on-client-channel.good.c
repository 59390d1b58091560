/* This channel has only ids that dial out, so no request can come; the label merely completes the switch. */
#include <rdma/rdma_cma.h>
int client_event(struct rdma_event_channel *dial_out)
{
	struct rdma_cm_event *ev;
	int state = 0;

	if (rdma_get_cm_event(dial_out, &ev))
		return -1;
	switch (ev->event) {
	case RDMA_CM_EVENT_ADDR_RESOLVED:
		state = rdma_resolve_route(ev->id, 100);
		break;
	case RDMA_CM_EVENT_CONNECT_REQUEST:
	case RDMA_CM_EVENT_DISCONNECTED:
		state = -1;
		break;
	default:
		break;
	}
	rdma_ack_cm_event(ev);
	return state;
}
