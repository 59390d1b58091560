/* The objects are kept in globals. */
#include <stdlib.h>
#include <rdma/rdma_cma.h>

static struct rdma_event_channel *channel;
static struct rdma_cm_id *listener;

void start(void)
{
    channel = rdma_create_event_channel();
    if (!channel || rdma_create_id(channel, &listener, NULL, RDMA_PS_TCP))
        exit(1);
}

void stop(void)
{
    rdma_destroy_event_channel(channel); /* BUG: destroy-order */
    rdma_destroy_id(listener);
}
