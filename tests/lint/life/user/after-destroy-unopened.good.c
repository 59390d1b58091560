/* A device that was not opened goes with its list. */
#include <infiniband/verbs.h>

struct ibv_context *open_first(void)
{
    struct ibv_device **list = ibv_get_device_list(NULL), *device;
    struct ibv_context *context;

    if (!list)
        return NULL;
    device = list[0];
    context = device ? ibv_open_device(device) : NULL;
    ibv_free_device_list(list);
    return context;
}
