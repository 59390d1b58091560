#include <pthread.h>

struct queue { pthread_mutex_t lock; int is_shared; struct queue *peer; };
void see(void);

int lock_or_fail(struct queue *q, int fail)
{
    if (fail)
        return -4;
    pthread_mutex_lock(&q->lock);
    return 0;
}

void unlock(pthread_mutex_t *mutex) { pthread_mutex_unlock(mutex); }
static inline void cleanup(pthread_mutex_t **mutex) { pthread_mutex_unlock(*mutex); }
static inline pthread_mutex_t *hold(pthread_mutex_t *mutex) { pthread_mutex_lock(mutex); return mutex; }

void by_result(struct queue *queue, int x)
{
    if (lock_or_fail(queue, x)) {
        see();
        return;
    }
    see();
    unlock(&queue->lock);
    see();
}

void tried(struct queue *queue)
{
    if (pthread_mutex_trylock(&queue->lock) == 0) {
        see();
        pthread_mutex_unlock(&queue->lock);
    }
    see();
}

void under_a_parameter(struct queue *queue, int flags)
{
    if (flags & 4)
        pthread_mutex_lock(&queue->lock);
    see();
    if (flags & 4)
        pthread_mutex_unlock(&queue->lock);
    see();
}

void under_a_member(struct queue *queue)
{
    if (queue->is_shared)
        pthread_mutex_lock(&queue->lock);
    see();
    if (queue->is_shared)
        pthread_mutex_unlock(&queue->lock);
    see();
}

void behind_a_pointer(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    pthread_mutex_lock(&queue->peer->lock);
    see();
    pthread_mutex_unlock(&queue->peer->lock);
    see();
    pthread_mutex_unlock(&queue->lock);
}

void guarded(struct queue *queue)
{
    {
        pthread_mutex_t *guard __attribute__((cleanup(cleanup))) = hold(&queue->lock);
        see();
    }
    see();
}

void hand_over_hand(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->peer) {
        struct queue *next = queue->peer;
        pthread_mutex_unlock(&queue->lock);
        queue = next;
        pthread_mutex_lock(&queue->lock);
    }
    see();
    pthread_mutex_unlock(&queue->lock);
    see();
}
