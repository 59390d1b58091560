#include "../../core/core.h"

static int old_destroy_cq(struct ib_device *device)
{
    return 0;
}

static const struct ib_device_ops old_ops = {
    .driver_id = RDMA_DRIVER_OLD,
    .destroy_cq = old_destroy_cq,
};

int old_register(struct ib_device *device)
{
    ib_set_device_ops(device, &old_ops);
    return shared_register(device);
}
