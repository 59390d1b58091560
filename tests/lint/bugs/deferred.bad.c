/* Work is stopped or owns its object, and a module waits for its RCU callbacks. */
#include "kernel.h"

struct queue {
    struct work_struct notify, reap;
    struct rcu_head rcu;
};

static void notify(struct work_struct *work)
{
    step(1);
}

static void free_queue(struct queue *queue)
{
    kfree(queue);
}

static void reap(struct work_struct *work)
{
    free_queue(container_of(work, struct queue, reap));
}

void start(struct queue *queue)
{
    queue->notify.func = notify;
    queue->reap.func = reap;
    schedule_work(&queue->notify); /* BUG: work-never-stopped */
}

void stop(struct queue *queue)
{
    schedule_work(&queue->reap);
}

void later(struct rcu_head *head);

void retire(struct queue *queue)
{
    call_rcu(&queue->rcu, later); /* BUG: rcu-barrier-missing */
}

static __attribute__((destructor)) void unload(void)
{
}
