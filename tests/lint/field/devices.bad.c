#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>

struct ibv_device *first_device(void)
{
    struct ibv_device **all = ibv_get_device_list(NULL), *first;

    if (!all)
        return NULL;
    first = all[0];
    ibv_free_device_list(all);
    return first; /* BUG: use-after-destroy */
}

void name_device(void)
{
    struct ibv_device **all = ibv_get_device_list(NULL), *first;

    if (!all)
        return;
    first = all[0];
    ibv_free_device_list(all);
    if (first)
        puts(ibv_get_device_name(first)); /* BUG: use-after-destroy */
}

struct port {
    struct ibv_device **devices;
    struct ibv_context *context;
};

int port_list(struct port *port)
{
    port->devices = ibv_get_device_list(NULL);
    return port->devices ? 0 : -1;
}

void port_close(struct port *port)
{
    ibv_close_device(port->context);
    free(port->devices); /* BUG: release-wrong-pointer */
}
