/* The status is read from the event. */
#include <rdma/rdma_cma.h>

int await(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;
    int status;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    status = event->status;
    rdma_ack_cm_event(event);
    return status;
}
