/* A handler runs under its id's handler_mutex, and keeps a copy of the id. */
#include <kernel.h>

struct conn { struct rdma_cm_id *id, *old_id; };

static int route_resolved(struct conn *conn)
{
	return rdma_connect_locked(conn->id, NULL);
}

static void release(struct conn *conn)
{
	if (conn->id)
		rdma_destroy_id(conn->id);
}

static int handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct conn *conn = id->context;

	switch (event->event) {
	case RDMA_CM_EVENT_ROUTE_RESOLVED:
		return route_resolved(conn);
	case RDMA_CM_EVENT_CONNECT_REQUEST:
		return rdma_accept(id, NULL);
	case RDMA_CM_EVENT_ADDR_CHANGE:
		if (conn->old_id != id)
			rdma_destroy_id(conn->old_id);
		return 0;
	default:
		conn->id = NULL;
		release(conn);
		return 1;
	}
}

void conn_adopt(struct conn *conn, struct rdma_cm_id *id)
{
	conn->id = id;
	id->context = conn;
	id->event_handler = handler;
}
