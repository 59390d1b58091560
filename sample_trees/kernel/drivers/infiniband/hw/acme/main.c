#include "acme.h"

static const struct ib_device_ops acme_dev_ops = {
	.size_ib_cq = sizeof(struct acme_cq),
	.size_ib_qp = sizeof(struct acme_qp),
	.create_cq = acme_create_cq,
	.poll_cq = acme_poll_cq,
	.create_qp = acme_create_qp,
	.destroy_qp = acme_destroy_qp,
	.post_send = acme_post_send,
	.post_recv = acme_post_recv,
};

int acme_probe(struct acme_dev *dev, volatile u32 *doorbell)
{
	dev->doorbell = doorbell;
	ib_set_device_ops(&dev->ibdev, &acme_dev_ops);
	return ib_register_device(&dev->ibdev, "acme0");
}
