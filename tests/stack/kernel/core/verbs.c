#include "core.h"

#define SET_OP(name) (device->ops.name = device->ops.name ? device->ops.name : ops->name)

int secure_qp(struct ib_device *device);

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops)
{
    SET_OP(query_port);
    SET_OP(create_ah);
    SET_OP(create_qp);
    SET_OP(destroy_qp);
    SET_OP(destroy_cq);
    SET_OP(post_send);
    SET_OP(iw_connect);
}

int ib_create_qp_user(struct ib_device *device)
{
    int ret;

    device->ops.query_port(device);
    ret = device->ops.create_qp(device);
    if (ret)
        return ret;
    ret = secure_qp(device);
    if (ret)
        goto destroy;
    return 0;
destroy:
    device->ops.destroy_qp(device);
    return ret;
}
