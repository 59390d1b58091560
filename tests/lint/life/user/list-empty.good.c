/* An empty list is still a list, and an opened device outlives it. */
#include <infiniband/verbs.h>

struct ibv_context *open_first(void)
{
    struct ibv_context *context;
    int count = 0;
    struct ibv_device **list = ibv_get_device_list(&count);

    if (!list)
        return NULL;
    if (count == 0) {
        ibv_free_device_list(list);
        return NULL;
    }
    context = ibv_open_device(list[0]);
    ibv_free_device_list(list);
    return context;
}
