/* The id is the only one on its channel. */
#include <rdma/rdma_cma.h>

int await_connection(struct rdma_cm_id *id)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(id->channel, &event))
        return -1;
    if (event->event != RDMA_CM_EVENT_ESTABLISHED) {
        rdma_destroy_id(id); /* BUG: destroy-before-ack */
        rdma_ack_cm_event(event);
        return -1;
    }
    return rdma_ack_cm_event(event);
}
