/* Protection domains and queue pairs. */
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

static const char *const status_names[] = {
	[IB_WC_SUCCESS] = "success",
	[IB_WC_LOC_LEN_ERR] = "message too long",
	[IB_WC_LOC_QP_OP_ERR] = "bad request",
	[IB_WC_WR_FLUSH_ERR] = "flushed",
	[IB_WC_RETRY_EXC_ERR] = "peer does not answer",
};

const char *ib_wc_status_msg(enum ib_wc_status status)
{
	if (status < ARRAY_SIZE(status_names) && status_names[status])
		return status_names[status];
	return "unknown";
}
EXPORT_SYMBOL(ib_wc_status_msg);

struct ib_pd *ib_alloc_pd(struct ib_device *device, unsigned int flags)
{
	struct ib_pd *pd = kzalloc(sizeof(*pd), GFP_KERNEL);

	if (!pd)
		return ERR_PTR(-ENOMEM);
	pd->device = device;
	pd->flags = flags;
	return pd;
}
EXPORT_SYMBOL(ib_alloc_pd);

void ib_dealloc_pd(struct ib_pd *pd)
{
	kfree(pd);
}
EXPORT_SYMBOL(ib_dealloc_pd);

static int create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr)
{
	if (!qp->device->ops.create_qp)
		return -EOPNOTSUPP;
	qp->send_cq = attr->send_cq;
	qp->recv_cq = attr->recv_cq;
	return qp->device->ops.create_qp(qp, attr);
}

/**
 * ib_create_qp - make a queue pair
 * @pd: its protection domain
 * @attr: its type, depth and completion queues
 *
 * Return: the queue pair, or an error pointer. May sleep.
 */
struct ib_qp *ib_create_qp(struct ib_pd *pd, struct ib_qp_init_attr *attr)
{
	struct ib_qp *qp = kzalloc(pd->device->ops.size_ib_qp, GFP_KERNEL);
	int ret;

	if (!qp)
		return ERR_PTR(-ENOMEM);
	qp->device = pd->device;
	qp->pd = pd;
	ret = create_qp(qp, attr);
	if (ret) {
		kfree(qp);
		return ERR_PTR(ret);
	}
	return qp;
}
EXPORT_SYMBOL(ib_create_qp);

int ib_destroy_qp(struct ib_qp *qp)
{
	int ret = qp->device->ops.destroy_qp ? qp->device->ops.destroy_qp(qp) : 0;

	if (!ret)
		kfree(qp);
	return ret;
}
EXPORT_SYMBOL(ib_destroy_qp);
