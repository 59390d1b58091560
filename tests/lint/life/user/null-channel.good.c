/* The descriptor of a channel is read at once. */
#include <rdma/rdma_cma.h>

int open_events(struct rdma_event_channel **out)
{
    struct rdma_event_channel *channel = rdma_create_event_channel();

    if (!channel)
        return -1;
    *out = channel;
    return channel->fd;
}
