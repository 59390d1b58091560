#include "../../../include/rdma/verbs.h"

static void disk_done(struct ib_cq *cq)
{
    ib_new_request(GFP_ATOMIC);
}

int disk_connect(struct ib_device *device)
{
    struct qp_attr attr = {.cap.depth = 16};

    device->cq->comp_handler = disk_done;
    return ib_create_qp(device, &attr);
}
