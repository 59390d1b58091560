/* The status is read from the event. */
#include <rdma/rdma_cma.h>

int await(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    rdma_ack_cm_event(event);
    return event->status; /* BUG: cm-event-use-after-ack */
}
