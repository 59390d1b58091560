/* A put is believed to be the last only in a handler that is done with its id. */
#include <kernel.h>

bool refcount_dec_and_test(int *count);

struct conn { struct rdma_cm_id *id; spinlock_t lock; int count; };

static void conn_put(struct conn *conn)
{
	if (refcount_dec_and_test(&conn->count) && conn->id)
		rdma_destroy_id(conn->id);
}

static int handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct conn *conn = id->context;

	conn->id = NULL;
	if (event->event == RDMA_CM_EVENT_ADDR_CHANGE) {
		spin_lock(&conn->lock);
		conn_put(conn);
		spin_unlock(&conn->lock);
		return 0;
	}
	conn_put(conn);
	return -1;
}

void conn_adopt(struct rdma_cm_id *id)
{
	id->event_handler = handler;
}
