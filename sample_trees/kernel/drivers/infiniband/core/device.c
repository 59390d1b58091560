/* The table of devices. */
#include <linux/mutex.h>

#include "core_priv.h"

static DEFINE_MUTEX(devices_mutex);
static struct ib_device *devices[8];
static unsigned int device_count;

#define SET_DEVICE_OP(name)				\
	do {						\
		if (ops->name && !device->ops.name)	\
			device->ops.name = ops->name;	\
	} while (0)

/* The first table that has a member wins. */
void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops)
{
	SET_DEVICE_OP(size_ib_cq);
	SET_DEVICE_OP(size_ib_qp);
	SET_DEVICE_OP(create_cq);
	SET_DEVICE_OP(poll_cq);
	SET_DEVICE_OP(create_qp);
	SET_DEVICE_OP(destroy_qp);
	SET_DEVICE_OP(post_send);
	SET_DEVICE_OP(post_recv);
}
EXPORT_SYMBOL(ib_set_device_ops);

int ib_register_device(struct ib_device *device, const char *name)
{
	int ret = -ENOMEM;

	mutex_lock(&devices_mutex);
	if (device_count < ARRAY_SIZE(devices)) {
		device->name = name;
		devices[device_count++] = device;
		ret = 0;
	}
	mutex_unlock(&devices_mutex);
	return ret;
}
EXPORT_SYMBOL(ib_register_device);

struct ib_device *ib_device_for_address(u32 address)
{
	struct ib_device *device;

	mutex_lock(&devices_mutex);
	device = devices[address % ARRAY_SIZE(devices)];
	mutex_unlock(&devices_mutex);
	return device;
}
