#include <kernel.h>

struct ring {
	spinlock_t lock, event_lock;
	int count, events;
	struct tasklet_struct tasklet;
	struct work_struct work;
};

static void ring_tasklet(struct tasklet_struct *tasklet)
{
	struct ring *ring = container_of(tasklet, struct ring, tasklet);

	spin_lock(&ring->lock);
	ring->count--;
	spin_unlock(&ring->lock);
}

static int ring_interrupt(int irq, void *data)
{
	struct ring *ring = data;

	spin_lock(&ring->event_lock);
	ring->events++;
	spin_unlock(&ring->event_lock);
	return 1;
}

static void refill_work(struct work_struct *work)
{
	struct ring *ring = container_of(work, struct ring, work);

	spin_lock_bh(&ring->lock);
	ring->count++;
	spin_unlock_bh(&ring->lock);

	spin_lock_irq(&ring->event_lock);
	ring->events = 0;
	spin_unlock_irq(&ring->event_lock);
}

int ring_init(struct ring *ring)
{
	INIT_WORK(&ring->work, refill_work);
	tasklet_setup(&ring->tasklet, ring_tasklet);
	return request_irq(5, ring_interrupt, 0, "ring", ring);
}
