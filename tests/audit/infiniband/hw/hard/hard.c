#include "../../../include/rdma/verbs.h"

struct hard_command {
    unsigned opcode, depth;
};

static int slots[8];

int hard_create_qp(struct ib_device *device, struct qp_attr *attr);

int hard_create_qp(struct ib_device *device, struct qp_attr *attr)
{
    struct hard_command command = {.opcode = 1};

    firmware_call(attr->cap.depth);
    firmware_send(&command, sizeof command);
    return slots[attr->cap.depth] && 1 << attr->cap.depth > 64 / attr->cap.depth ? ENOMEM : 0;
}

int hard_probe(struct ib_device *device)
{
    struct qp_attr attr = {.cap.depth = 4};

    return hard_create_qp(device, &attr);
}

static int hard_peek_cq(struct ib_cq *cq)
{
    return 0;
}

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops);

static const struct ib_device_ops hard_ops = {
    .driver_id = RDMA_DRIVER_HARD,
    .create_qp = hard_create_qp,
    .peek_cq = hard_peek_cq,
};

void hard_register(struct ib_device *device)
{
    ib_set_device_ops(device, &hard_ops);
}
