/* A member that is nearly always accessed under a lock is written under it. */
#include "kernel.h"

struct queue {
    struct lock lock;
    int state;
};

void advance(struct queue *queue)
{
    spin_lock(&queue->lock);
    if (queue->state == 0)
        queue->state = 1;
    else if (queue->state == 1)
        queue->state = 2;
    else if (queue->state == 2)
        queue->state = 3;
    spin_unlock(&queue->lock);
}

struct queue *create(void)
{
    struct queue *queue = kzalloc(sizeof *queue, GFP_KERNEL);

    if (queue)
        queue->state = 0;
    return queue;
}

void fail(struct queue *queue)
{
    spin_lock(&queue->lock);
    queue->state = 4;
    spin_unlock(&queue->lock);
}
