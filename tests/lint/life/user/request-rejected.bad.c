/* The id is destroyed by the caller, after the acknowledgement. */
#include <stdio.h>
#include <rdma/rdma_cma.h>

static int admit(struct rdma_cm_id *id, int room)
{
    if (room > 0 && rdma_accept(id, NULL) == 0)
        return 0;
    rdma_reject(id, NULL, 0); /* BUG: connect-request-dropped */
    return -1;
}

void serve(struct rdma_event_channel *channel, int room)
{
    struct rdma_cm_event *event;

    while (rdma_get_cm_event(channel, &event) == 0) {
        struct rdma_cm_id *id = event->id;
        int refused = 0;

        if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST)
            refused = admit(id, room);
        rdma_ack_cm_event(event);
        if (refused)
            puts("refused");
    }
}
