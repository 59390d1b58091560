/* The id is held only by a variable. */
#include "kernel.h"

struct port {
    struct rdma_cm_id *id;
};

int port_enable(struct port *port)
{
    struct rdma_cm_id *id = rdma_create_id(port);
    int ret;

    if (IS_ERR(id))
        return PTR_ERR(id);
    ret = rdma_listen(id, 8);
    if (ret) {
        return ret; /* BUG: leak-on-error-path */
    }
    port->id = id;
    return 0;
}
