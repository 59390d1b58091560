#include "core.h"

enum {
    RDMA_USER_CM_CMD_GET_EVENT,
    RDMA_USER_CM_CMD_CONNECT,
};

static int send_request(struct ib_device *device)
{
    device->ops.create_ah(device);
    return ib_post_send(device);
}

/* The library has a function of this name too. */
int rdma_connect(struct ib_device *device)
{
    if (device->is_iwarp)
        return device->ops.iw_connect(device);
    return send_request(device);
}

static int ucma_connect(struct ib_device *device)
{
    return rdma_connect(device);
}

static int ucma_get_event(struct ib_device *device)
{
    return 0;
}

static int (*ucma_cmd_table[])(struct ib_device *device) = {
    [RDMA_USER_CM_CMD_GET_EVENT] = ucma_get_event,
    [RDMA_USER_CM_CMD_CONNECT] = ucma_connect,
};

int ucma_write(struct ib_device *device, unsigned command)
{
    return command < 2 ? ucma_cmd_table[command](device) : -22;
}
