#include "../../core/core.h"

static int hard_query_port(struct ib_device *device)
{
    return 0;
}

static int hard_create_qp(struct ib_device *device)
{
    return 0;
}

static int hard_post_send(struct ib_device *device)
{
    return 0;
}

static int hard_iw_connect(struct ib_device *device)
{
    return 0;
}

static const struct ib_device_ops hard_ops = {
    .driver_id = RDMA_DRIVER_HARD,
    .query_port = hard_query_port,
    .create_qp = hard_create_qp,
    .post_send = hard_post_send,
    .iw_connect = hard_iw_connect,
};

int hard_register(struct ib_device *device)
{
    ib_set_device_ops(device, &hard_ops);
    return 0;
}
