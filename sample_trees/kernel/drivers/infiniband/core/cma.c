/* The connection manager. Each event reaches its consumer from a work item. */
#include <linux/mutex.h>
#include <linux/slab.h>
#include <rdma/rdma_cm.h>

#include "core_priv.h"

struct net {
	int number;
} init_net;

struct rdma_id_private {
	struct rdma_cm_id id;
	struct mutex handler_mutex;
	struct work_struct work;
	struct rdma_cm_event pending;
	const char *owner;
};

static struct rdma_id_private *to_private(struct rdma_cm_id *id)
{
	return container_of(id, struct rdma_id_private, id);
}

static int cma_cm_event_handler(struct rdma_id_private *id_priv, struct rdma_cm_event *event)
{
	return id_priv->id.event_handler(&id_priv->id, event);
}

static void cma_work_handler(struct work_struct *work)
{
	struct rdma_id_private *id_priv = container_of(work, struct rdma_id_private, work);

	mutex_lock(&id_priv->handler_mutex);
	if (cma_cm_event_handler(id_priv, &id_priv->pending))
		pr_err("%s refused event %d\n", id_priv->owner, id_priv->pending.event);
	mutex_unlock(&id_priv->handler_mutex);
}

static void cma_queue_event(struct rdma_id_private *id_priv, enum rdma_cm_event_type type)
{
	id_priv->pending.event = type;
	schedule_work(&id_priv->work);
}

struct rdma_cm_id *__rdma_create_kernel_id(struct net *net, rdma_cm_event_handler event_handler,
					   void *context, enum rdma_ucm_port_space ps,
					   enum ib_qp_type qp_type, const char *caller)
{
	struct rdma_id_private *id_priv = kzalloc(sizeof(*id_priv), GFP_KERNEL);

	if (!id_priv)
		return ERR_PTR(-ENOMEM);
	id_priv->id.event_handler = event_handler;
	id_priv->id.context = context;
	id_priv->id.ps = ps;
	id_priv->id.qp_type = qp_type;
	id_priv->owner = caller;
	mutex_init(&id_priv->handler_mutex);
	INIT_WORK(&id_priv->work, cma_work_handler);
	return &id_priv->id;
}
EXPORT_SYMBOL(__rdma_create_kernel_id);

void rdma_destroy_id(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_private(id);

	cancel_work_sync(&id_priv->work);
	kfree(id_priv);
}
EXPORT_SYMBOL(rdma_destroy_id);

int rdma_resolve_addr(struct rdma_cm_id *id, u32 address, unsigned long timeout_ms)
{
	id->device = ib_device_for_address(address);
	if (!id->device || !timeout_ms)
		return -EINVAL;
	cma_queue_event(to_private(id), RDMA_CM_EVENT_ADDR_RESOLVED);
	return 0;
}
EXPORT_SYMBOL(rdma_resolve_addr);

/* For an event handler, which already holds handler_mutex. */
int rdma_connect_locked(struct rdma_cm_id *id, struct rdma_conn_param *param)
{
	if (param->retry_count > 7)
		return -EINVAL;
	cma_queue_event(to_private(id), RDMA_CM_EVENT_ESTABLISHED);
	return 0;
}
EXPORT_SYMBOL(rdma_connect_locked);

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *param)
{
	struct rdma_id_private *id_priv = to_private(id);
	int ret;

	mutex_lock(&id_priv->handler_mutex);
	ret = rdma_connect_locked(id, param);
	mutex_unlock(&id_priv->handler_mutex);
	return ret;
}
EXPORT_SYMBOL(rdma_connect);
