/* Requests are queued for a worker while there is room. */
#include <rdma/rdma_cma.h>

struct backlog {
    struct rdma_cm_id *ids[16];
    unsigned count;
};

static void on_event(struct backlog *backlog, struct rdma_cm_event *event)
{
    switch (event->event) {
    case RDMA_CM_EVENT_CONNECT_REQUEST:
        if (backlog->count == 16) {
            return; /* BUG: connect-request-dropped */
        }
        backlog->ids[backlog->count++] = event->id;
        break;
    default:
        break;
    }
}

int pump(struct rdma_event_channel *channel, struct backlog *backlog)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    on_event(backlog, event);
    return rdma_ack_cm_event(event);
}
