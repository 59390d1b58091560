/* The flags, and a boolean, decide for each call whether a helper sleeps. */
#include <kernel.h>

struct pool { spinlock_t lock; struct mutex mutex; void *spare; int count; };

static void *grow(gfp_t flags)
{
	return kmalloc(64, flags);
}

static void settle(struct pool *pool, bool may_wait)
{
	while (pool->count)
		if (may_wait)
			msleep(1);
}

void pool_prepare(struct pool *pool)
{
	pool->spare = grow(GFP_KERNEL);
	settle(pool, 1);
}

void pool_reset(struct pool *pool)
{
	kfree(grow(GFP_KERNEL));
	settle(pool, 1);
}

void pool_refill(struct pool *pool)
{
	spin_lock(&pool->lock);
	pool->spare = grow(GFP_KERNEL); /* BUG: sleep-in-atomic */
	spin_unlock(&pool->lock);
}

void pool_quiesce(struct pool *pool)
{
	rcu_read_lock();
	settle(pool, 1); /* BUG: sleep-in-atomic */
	rcu_read_unlock();
}

void pool_drain(struct pool *pool)
{
	spin_lock_irq(&pool->lock);
	while (pool->count--) {
		mutex_lock(&pool->mutex); /* BUG: sleep-in-atomic */
		mutex_unlock(&pool->mutex);
	}
	spin_unlock_irq(&pool->lock);
}
