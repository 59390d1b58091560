/* An endless loop skips the events that it has no use for. */
#include <rdma/rdma_cma.h>

void note(const struct rdma_cm_event *event);

void watch(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;

    for (;;) {
        if (rdma_get_cm_event(channel, &event))
            continue;
        if (event->event == RDMA_CM_EVENT_TIMEWAIT_EXIT) {
            continue; /* BUG: cm-event-not-acked */
        }
        note(event);
        rdma_ack_cm_event(event);
    }
}
