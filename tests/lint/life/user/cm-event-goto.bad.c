/* The failure label lies past the acknowledgement. */
#include <rdma/rdma_cma.h>

int handle(struct rdma_cm_event *event);

int pump(struct rdma_event_channel *channel, int count)
{
    struct rdma_cm_event *event;
    int ret = 0;

    while (count--) {
        ret = rdma_get_cm_event(channel, &event);
        if (ret)
            goto out;
        ret = handle(event);
        if (ret)
            goto out; /* BUG: cm-event-not-acked */
        rdma_ack_cm_event(event);
    }
out:
    return ret;
}
