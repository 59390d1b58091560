/* The descriptor of a channel is read at once. */
#include <rdma/rdma_cma.h>

int open_events(struct rdma_event_channel **out)
{
    struct rdma_event_channel *channel = rdma_create_event_channel();

    *out = channel;
    return channel->fd; /* BUG: unchecked-null */
}
