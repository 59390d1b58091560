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
    struct ibv_device **list = ibv_get_device_list(&count);

    if (!list)
        return -1;
    return count; /* BUG: list-leak */
}

void forget_list(struct ibv_device ***list)
{
    drop_list(list);
}
