/* A helper hands the event to its caller. */
#include <errno.h>
#include <rdma/rdma_cma.h>

static int next_event(struct rdma_event_channel *channel, struct rdma_cm_event **event)
{
    int ret;

    do
        ret = rdma_get_cm_event(channel, event);
    while (ret && errno == EINTR);
    return ret;
}

int await(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;
    int ret = 0;

    if (next_event(channel, &event))
        return -1;
    switch (event->event) {
    case RDMA_CM_EVENT_ESTABLISHED:
        break;
    case RDMA_CM_EVENT_REJECTED:
        return ECONNREFUSED; /* BUG: cm-event-not-acked */
    default:
        ret = EPROTO;
    }
    rdma_ack_cm_event(event);
    return ret;
}
