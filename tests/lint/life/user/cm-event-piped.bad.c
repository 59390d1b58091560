/* An event goes to another thread through a pipe. */
#include <rdma/rdma_cma.h>
#include <unistd.h>

int forward(struct rdma_event_channel *channel, int pipe)
{
    struct rdma_cm_event *event;

    if (rdma_get_cm_event(channel, &event))
        return -1;
    if (write(pipe, &event->status, sizeof event->status) < 0) {
        rdma_ack_cm_event(event);
        return -1;
    }
    return 0; /* BUG: cm-event-not-acked */
}
