/* The id is destroyed by a handler, under the name that a copy of the event gives it. */
#include <rdma/rdma_cma.h>
#include <stdlib.h>

static int on_event(const struct rdma_cm_event *event)
{
    if (event->event != RDMA_CM_EVENT_DISCONNECTED)
        return 0;
    rdma_destroy_id(event->id);
    return 1;
}

void dial(void)
{
    struct rdma_event_channel *channel = rdma_create_event_channel();
    struct rdma_cm_event *event;
    struct rdma_cm_id *id;

    if (!channel || rdma_create_id(channel, &id, NULL, RDMA_PS_TCP))
        exit(1);
    while (!rdma_get_cm_event(channel, &event)) {
        struct rdma_cm_event copy = *event;

        rdma_ack_cm_event(event);
        if (on_event(&copy))
            break;
    }
    rdma_destroy_event_channel(channel);
}

int take_one(struct ibv_cq *cq)
{
    struct ibv_wc wc;

    if (ibv_poll_cq(cq, 1, &wc) != 1)
        return 1;
    return wc.status != IBV_WC_SUCCESS;
}
