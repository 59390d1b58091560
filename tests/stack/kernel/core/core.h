#include "abi.h"

struct ib_device;

struct ib_device_ops {
    enum rdma_driver_id driver_id;
    int (*query_port)(struct ib_device *device);
    int (*create_ah)(struct ib_device *device);
    int (*create_qp)(struct ib_device *device);
    int (*destroy_qp)(struct ib_device *device);
    int (*destroy_cq)(struct ib_device *device);
    int (*post_send)(struct ib_device *device);
    int (*iw_connect)(struct ib_device *device);
};

struct ib_device {
    struct ib_device_ops ops;
    int is_iwarp;
};

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops);
int ib_create_qp_user(struct ib_device *device);
int shared_register(struct ib_device *device);

static inline int ib_post_send(struct ib_device *device)
{
    return device->ops.post_send(device);
}
