/* Three locks, no two of which are taken in both orders. */
#include <kernel.h>

struct device { struct mutex ports, queues, regions; };

#define NEST(outer, inner) \
	mutex_lock(outer); mutex_lock(inner); mutex_unlock(inner); mutex_unlock(outer)

void add_port(struct device *device) { NEST(&device->ports, &device->queues); }
void remove_port(struct device *device) { NEST(&device->ports, &device->queues); }
void add_queue(struct device *device) { NEST(&device->queues, &device->regions); }
void remove_queue(struct device *device) { NEST(&device->queues, &device->regions); }

void add_region(struct device *device)
{
	mutex_lock(&device->regions);
	mutex_lock(&device->ports); /* BUG: lock-order-inversion */
	mutex_unlock(&device->ports);
	mutex_unlock(&device->regions);
}
