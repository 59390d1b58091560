/* rdma_ack_cm_event fails only before it frees the event. */
#include <rdma/rdma_cma.h>
#include <stdio.h>
void finish(struct rdma_cm_event *ev)
{
	if (rdma_ack_cm_event(ev))
		fprintf(stderr, "cannot acknowledge %s\n", rdma_event_str(ev->event));
}
