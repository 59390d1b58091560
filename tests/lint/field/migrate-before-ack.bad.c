#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

int hand_over(struct rdma_event_channel *setup, struct rdma_event_channel *worker)
{
	struct rdma_cm_event *ev;
	struct rdma_cm_id *id;
	int err;

	if (rdma_get_cm_event(setup, &ev))
		return -1;
	if (ev->event != RDMA_CM_EVENT_ESTABLISHED) {
		rdma_ack_cm_event(ev);
		return -1;
	}
	id = ev->id;
	err = rdma_migrate_id(id, worker); /* BUG: destroy-before-ack */
	rdma_ack_cm_event(ev);
	return err;
}
