/* The device is closed by a helper, before what was made from it. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct device {
    struct ibv_context *context;
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq;
};

struct device *device_open(struct ibv_device *handle)
{
    struct device *device = calloc(1, sizeof *device);

    if (!device || !(device->context = ibv_open_device(handle)) ||
        !(device->channel = ibv_create_comp_channel(device->context)) ||
        !(device->cq = ibv_create_cq(device->context, 8, NULL, device->channel, 0)))
        exit(1);
    return device;
}

static void close_context(struct device *device)
{
    if (device->context)
        ibv_close_device(device->context);
    device->context = NULL;
}

void device_close(struct device *device)
{
    if (device->cq)
        ibv_destroy_cq(device->cq);
    close_context(device); /* BUG: destroy-order */
    if (device->channel)
        ibv_destroy_comp_channel(device->channel);
    free(device);
}
