/* A request counts against the listener, so only its new id may go first. */
#include <rdma/rdma_cma.h>

int refuse_and_stop(struct rdma_cm_id *listener)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(listener->channel, &event))
        return -1;
    if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST) {
        rdma_reject(event->id, NULL, 0);
        rdma_destroy_id(event->id);
    }
    rdma_destroy_id(listener); /* BUG: destroy-before-ack */
    rdma_ack_cm_event(event);
    return 0;
}
