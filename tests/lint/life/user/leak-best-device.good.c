/* Of the devices that a loop opens, one is kept. */
#include <infiniband/verbs.h>

struct ibv_context *first_active(struct ibv_device **list)
{
    struct ibv_context *context = NULL;
    struct ibv_port_attr port;

    for (int i = 0; list[i]; i++) {
        context = ibv_open_device(list[i]);
        if (!context)
            continue;
        if (ibv_query_port(context, 1, &port)) {
            ibv_close_device(context);
            context = NULL;
            continue;
        }
        if (port.state != IBV_PORT_ACTIVE) {
            ibv_close_device(context);
            context = NULL;
            continue;
        }
        break;
    }
    return context;
}
