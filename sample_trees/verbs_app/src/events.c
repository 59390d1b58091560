#include <stdio.h>

#include "channel.h"

int await_event(struct rdma_event_channel *events, enum rdma_cm_event_type wanted,
		struct rdma_cm_id **id)
{
	struct rdma_cm_event *event;
	enum rdma_cm_event_type type;

	if (rdma_get_cm_event(events, &event))
		return -1;
	type = event->event;
	if (id)
		*id = event->id;
	rdma_ack_cm_event(event);
	if (type == wanted)
		return 0;
	fprintf(stderr, "expected %s, got %s\n", rdma_event_str(wanted), rdma_event_str(type));
	return -1;
}
