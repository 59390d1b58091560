/* The pointer to the private data is kept, not its bytes. */
#include <rdma/rdma_cma.h>

int await_key(struct rdma_event_channel *channel, uint32_t *key)
{
    struct rdma_cm_event *event;
    const uint32_t *data;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    data = event->param.conn.private_data_len >= 4 ? event->param.conn.private_data : NULL;
    rdma_ack_cm_event(event);
    if (data)
        *key = *data; /* BUG: cm-event-use-after-ack */
    return 0;
}
