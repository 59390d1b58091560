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
        dev_put(device);
        return -EINVAL;
    }
    int mtu = device->mtu;
    dev_put(device);
    return mtu;
}

struct queue *find(struct xarray *queues, struct lock *lock)
{
    spin_lock(lock);
    struct queue *queue = xa_load(queues, 1);

    if (queue)
        kref_get(&queue->ref);
    spin_unlock(lock);
    return queue;
}

int state_of(struct xarray *queues, struct lock *lock)
{
    struct queue *queue = find(queues, lock);

    if (!queue)
        return -EINVAL;
    int state = queue->state;
    kref_put(&queue->ref, release);
    return state;
}
