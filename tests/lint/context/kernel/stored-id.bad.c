/* The handler's id reaches the call through an object that the handler makes. */
#include <kernel.h>

struct peer { struct rdma_cm_id *id; int number; };
int peer_announce(int number);

static void close_id(struct peer *peer)
{
	if (peer->id)
		rdma_destroy_id(peer->id); /* BUG: destroy-id-in-handler */
}

static void peer_free(struct peer *peer)
{
	close_id(peer);
	kfree(peer);
}

static int handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct peer *peer = kmalloc(sizeof(*peer), GFP_KERNEL);

	if (!peer)
		return -EFAULT;
	peer->id = id;
	if (peer_announce(event->event)) {
		peer_free(peer);
		return -EBUSY;
	}
	id->context = peer;
	return 0;
}

void adopt(struct rdma_cm_id *id)
{
	id->event_handler = handler;
}
