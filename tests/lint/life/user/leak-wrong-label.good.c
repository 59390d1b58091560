/* A ladder of labels, entered one rung too low. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct port {
    struct ibv_context *context;
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

struct port *port_open(struct ibv_device *device)
{
    struct port *port = calloc(1, sizeof *port);

    if (!port)
        return NULL;
    port->context = ibv_open_device(device);
    if (!port->context)
        goto free_port;
    port->pd = ibv_alloc_pd(port->context);
    if (!port->pd)
        goto close_device;
    port->cq = ibv_create_cq(port->context, 8, NULL, NULL, 0);
    if (!port->cq)
        goto free_pd;
    return port;

free_pd:
    ibv_dealloc_pd(port->pd);
close_device:
    ibv_close_device(port->context);
free_port:
    free(port);
    return NULL;
}
