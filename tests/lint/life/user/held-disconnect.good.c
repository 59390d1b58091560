/* The id of a closed connection is destroyed by a helper. */
#include <rdma/rdma_cma.h>

static void forget(struct rdma_cm_id *id)
{
    rdma_destroy_qp(id);
    rdma_destroy_id(id);
}

int reap(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;
    struct rdma_cm_id *id;
    int is_over;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    id = event->id;
    is_over = event->event == RDMA_CM_EVENT_DISCONNECTED;
    rdma_ack_cm_event(event);
    if (is_over)
        forget(id);
    return 0;
}
