#include <infiniband/verbs.h>
#include <stdio.h>

struct ibv_context *by_count(void)
{
    int count;
    struct ibv_device **all = ibv_get_device_list(&count);
    struct ibv_context *context = NULL;

    if (!all)
        return NULL;
    if (count > 0)
        context = ibv_open_device(all[0]);
    ibv_free_device_list(all);
    return context;
}

/* A device that is open outlives its list. */
struct ibv_context *by_entry(void)
{
    struct ibv_device **all = ibv_get_device_list(NULL), *first;
    struct ibv_context *context;

    if (!all)
        return NULL;
    first = *all;
    context = first ? ibv_open_device(first) : NULL;
    ibv_free_device_list(all);
    if (context)
        puts(ibv_get_device_name(first));
    return context;
}
