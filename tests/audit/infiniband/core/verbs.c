#include "../../include/rdma/verbs.h"

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops)
{
    device->ops.create_qp = ops->create_qp;
    if (ops->peek_cq)
        device->ops.peek_cq = ops->peek_cq;
}

int ib_create_qp(struct ib_device *device, struct qp_attr *attr)
{
    set_up();
    if (device->ops.drain)
        device->ops.drain(device);
    return device->ops.create_qp(device, attr);
}
EXPORT_SYMBOL(ib_create_qp);

int ib_resize_cq(struct ib_cq *cq)
{
    return cq ? 0 : -EINVAL;
}
EXPORT_SYMBOL(ib_resize_cq);

static void *new_request(unsigned gfp)
{
    return kmalloc(64, gfp);
}

void *ib_new_request(unsigned gfp)
{
    return new_request(gfp);
}
EXPORT_SYMBOL(ib_new_request);
