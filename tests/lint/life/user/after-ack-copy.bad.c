/* A copy of the event does not save its private data. */
#include <string.h>
#include <rdma/rdma_cma.h>

static void take_key(const struct rdma_cm_event *event, uint32_t *key)
{
    if (event->param.conn.private_data && event->param.conn.private_data_len >= sizeof *key)
        memcpy(key, event->param.conn.private_data, sizeof *key);
}

int await_key(struct rdma_event_channel *channel, uint32_t *key)
{
    struct rdma_cm_event *event, copy;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    copy = *event;
    rdma_ack_cm_event(event);
    take_key(&copy, key); /* BUG: cm-event-use-after-ack */
    return copy.status;
}
