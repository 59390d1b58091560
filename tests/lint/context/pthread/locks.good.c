#include <errno.h>
#include <pthread.h>

struct pool { pthread_mutex_t lock; int free_count; };
struct queue { pthread_spinlock_t lock; struct pool *pool; int depth; };

void pool_put(struct pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	pool->free_count++;
	pthread_mutex_unlock(&pool->lock);
}

void queue_retire(struct queue *queue)
{
	pthread_spin_lock(&queue->lock);
	pool_put(queue->pool);
	pthread_spin_unlock(&queue->lock);
}

void queue_flush(struct queue *queue)
{
	pthread_spin_lock(&queue->lock);
	for (; queue->depth; queue->depth--)
		pool_put(queue->pool);
	pthread_spin_unlock(&queue->lock);
}

void pool_grow(struct pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	pool->free_count++;
	pthread_mutex_unlock(&pool->lock);
}

/* Two pools are two locks. */
void pool_merge(struct pool *into, struct pool *from)
{
	pthread_mutex_lock(&from->lock);
	pool_put(into);
	pthread_mutex_unlock(&from->lock);
}

int queue_post(struct queue *queue)
{
	int ret = 0;

	pthread_spin_lock(&queue->lock);
	if (queue->depth == 64)
		ret = ENOMEM;
	pthread_spin_unlock(&queue->lock);
	return ret;
}

void queue_reclaim(struct queue *queue)
{
	pthread_mutex_lock(&queue->pool->lock);
	if (pthread_spin_trylock(&queue->lock) == 0) {
		queue->depth = 0;
		pthread_spin_unlock(&queue->lock);
	}
	pthread_mutex_unlock(&queue->pool->lock);
}
