#include "../../core/core.h"

static int soft_query_port(struct ib_device *device)
{
    return 0;
}

static int soft_create_ah(struct ib_device *device)
{
    return 0;
}

static int soft_create_qp(struct ib_device *device)
{
    return 0;
}

static int soft_destroy_qp(struct ib_device *device)
{
    return 0;
}

static int soft_destroy_cq(struct ib_device *device)
{
    return 0;
}

static int soft_post_send(struct ib_device *device)
{
    return 0;
}

static const struct ib_device_ops soft_ops = {
    .driver_id = RDMA_DRIVER_SOFT,
    .query_port = soft_query_port,
    .create_ah = soft_create_ah,
    .create_qp = soft_create_qp,
    .destroy_qp = soft_destroy_qp,
    .destroy_cq = soft_destroy_cq,
    .post_send = soft_post_send,
};

int soft_register(struct ib_device *device)
{
    ib_set_device_ops(device, &soft_ops);
    return 0;
}
