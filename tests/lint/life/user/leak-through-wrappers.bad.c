/* The object is made and released by helpers. */
#include <rdma/rdma_cma.h>

static int make_id(struct rdma_event_channel *channel, struct rdma_cm_id **id)
{
    return rdma_create_id(channel, id, NULL, RDMA_PS_TCP);
}

static void drop_id(struct rdma_cm_id *id)
{
    rdma_destroy_id(id);
}

int probe(struct rdma_event_channel *channel, struct sockaddr *address)
{
    struct rdma_cm_id *id;
    int ret = make_id(channel, &id);

    if (ret)
        return ret;
    ret = rdma_bind_addr(id, address);
    if (ret)
        return ret; /* BUG: resource-leak */
    ret = rdma_listen(id, 1);
    drop_id(id);
    return ret;
}
