/* Each device is opened in turn. */
#include <infiniband/verbs.h>

int count_ports(struct ibv_device **devices, int count)
{
    int ports = 0;

    for (int i = 0; i < count; i++) {
        struct ibv_context *context = ibv_open_device(devices[i]);
        struct ibv_device_attr attr;

        if (!context)
            continue;
        if (ibv_query_device(context, &attr)) {
            continue; /* BUG: resource-leak */
        }
        ports += attr.phys_port_cnt;
        ibv_close_device(context);
    }
    return ports;
}
