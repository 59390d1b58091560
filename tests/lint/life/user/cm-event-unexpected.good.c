/* The event is returned if it is the expected one. */
#include <rdma/rdma_cma.h>

static struct rdma_cm_event *expect(struct rdma_event_channel *channel, enum rdma_cm_event_type type)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(channel, &event))
        return NULL;
    if (event->event != type) {
        rdma_ack_cm_event(event);
        return NULL;
    }
    return event;
}

int await_route(struct rdma_cm_id *id)
{
    struct rdma_cm_event *event = expect(id->channel, RDMA_CM_EVENT_ROUTE_RESOLVED);

    return event ? rdma_ack_cm_event(event) : -1;
}
