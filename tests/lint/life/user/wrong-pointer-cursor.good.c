/* A cursor walks the list. */
#include <stdio.h>
#include <infiniband/verbs.h>

void show_devices(void)
{
    struct ibv_device **list = ibv_get_device_list(NULL), **at;

    if (!list)
        return;
    for (at = list; *at; at++)
        puts(ibv_get_device_name(*at));
    ibv_free_device_list(list);
}
