/* A reference is put on every exit, and after the last use. */
#include "kernel.h"

struct queue {
    struct kref ref;
    int state;
};

void release(struct kref *ref);

int mtu_of(void *net)
{
    struct net_device *device = dev_get_by_index(net, 1);

    if (!device)
        return -EINVAL;
    if (step(1)) {
        return -EINVAL; /* BUG: reference-leak */
    }
    dev_put(device);
    return device->mtu; /* BUG: use-after-free */
}

struct queue *find(struct xarray *queues, struct lock *lock)
{
    spin_lock(lock);
    struct queue *queue = xa_load(queues, 1);

    spin_unlock(lock);
    if (queue)
        kref_get(&queue->ref); /* BUG: reference-after-unlock */
    return queue;
}

int state_of(struct xarray *queues, struct lock *lock)
{
    struct queue *queue = find(queues, lock);

    if (!queue)
        return -EINVAL;
    kref_put(&queue->ref, release);
    return queue->state; /* BUG: use-after-put */
}
