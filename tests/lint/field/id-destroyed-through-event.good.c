/* The id comes back as event->id and is destroyed under that name. */
#include <rdma/rdma_cma.h>
#include <stdlib.h>
void dial(struct rdma_event_channel *channel, struct sockaddr *to)
{
	struct rdma_cm_id *mine;
	struct rdma_cm_event *ev;

	if (rdma_create_id(channel, &mine, NULL, RDMA_PS_TCP))
		exit(1);
	if (rdma_resolve_addr(mine, NULL, to, 500))
		exit(1);
	while (rdma_get_cm_event(channel, &ev) == 0) {
		struct rdma_cm_id *about = ev->id;
		int over = ev->event == RDMA_CM_EVENT_DISCONNECTED;

		rdma_ack_cm_event(ev);
		if (over) {
			rdma_destroy_id(about);
			break;
		}
	}
}
