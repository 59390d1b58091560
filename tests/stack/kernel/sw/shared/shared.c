#include "../../core/core.h"

static int shared_create_qp(struct ib_device *device)
{
    return 0;
}

static int shared_destroy_cq(struct ib_device *device)
{
    return 0;
}

static const struct ib_device_ops shared_ops = {
    .create_qp = shared_create_qp,
    .destroy_cq = shared_destroy_cq,
};

int shared_register(struct ib_device *device)
{
    ib_set_device_ops(device, &shared_ops);
    return 0;
}
