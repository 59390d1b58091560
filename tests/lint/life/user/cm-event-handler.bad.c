/* The handler acknowledges the event, or queues it. */
#include <rdma/rdma_cma.h>

struct backlog {
    struct rdma_cm_event *events[16];
    unsigned count;
};

static int handle(struct backlog *backlog, struct rdma_cm_event *event)
{
    if (event->status) {
        return -1; /* BUG: cm-event-not-acked */
    }
    if (backlog->count < 16) {
        backlog->events[backlog->count++] = event;
        return 0;
    }
    return rdma_ack_cm_event(event);
}

int pump(struct rdma_event_channel *channel, struct backlog *backlog)
{
    struct rdma_cm_event *event;

    while (rdma_get_cm_event(channel, &event) == 0)
        if (handle(backlog, event))
            return -1;
    return 0;
}
