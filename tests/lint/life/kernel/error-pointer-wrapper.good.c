/* A helper passes the error pointer on. */
#include "kernel.h"

struct port {
    struct rdma_cm_id *id;
    struct ib_device *device;
};

static struct rdma_cm_id *make_listener(struct port *port)
{
    struct rdma_cm_id *id = rdma_create_id(port);
    int ret;

    if (IS_ERR(id))
        return id;
    ret = rdma_listen(id, 8);
    if (!ret)
        return id;
    rdma_destroy_id(id);
    return ERR_PTR(ret);
}

int port_open(struct port *port)
{
    port->id = make_listener(port);
    if (IS_ERR(port->id))
        return -EINVAL;
    port->device = port->id->device;
    return 0;
}
