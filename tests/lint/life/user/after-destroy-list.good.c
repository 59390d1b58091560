/* A device is opened from a list that has been freed. */
#include <infiniband/verbs.h>

struct ibv_context *open_first(void)
{
    struct ibv_device **list = ibv_get_device_list(NULL);
    struct ibv_context *context;

    if (!list)
        return NULL;
    context = list[0] ? ibv_open_device(list[0]) : NULL;
    ibv_free_device_list(list);
    return context;
}
