/* A helper that may release some other lock does not hide the sleep in it. */
#include <kernel.h>

struct ring { struct tasklet_struct tasklet; struct mutex mutex; bool owns_mutex; void *spare; };

static void refill(struct ring *ring, gfp_t flags)
{
	ring->spare = kmalloc(64, flags);
	if (ring->owns_mutex)
		mutex_unlock(&ring->mutex);
}

void ring_open(struct ring *ring)
{
	mutex_lock(&ring->mutex);
	ring->owns_mutex = 1;
	refill(ring, GFP_KERNEL);
}

void ring_reopen(struct ring *ring)
{
	mutex_lock(&ring->mutex);
	ring->owns_mutex = 1;
	refill(ring, GFP_KERNEL);
}

void ring_complete(struct ring *ring)
{
	refill(ring, GFP_ATOMIC);
}

static void ring_tasklet(struct tasklet_struct *tasklet)
{
	ring_complete(container_of(tasklet, struct ring, tasklet));
}

void ring_init(struct ring *ring)
{
	tasklet_setup(&ring->tasklet, ring_tasklet);
}
