/* The scope releases what its variable holds. */
#include <infiniband/verbs.h>

static void drop_list(struct ibv_device ***list)
{
    if (*list)
        ibv_free_device_list(*list);
}

int count_devices(void)
{
    int count;
    __attribute__((cleanup(drop_list))) struct ibv_device **list = ibv_get_device_list(&count);

    if (!list)
        return -1;
    return count;
}

void forget_list(struct ibv_device ***list)
{
    drop_list(list);
}
