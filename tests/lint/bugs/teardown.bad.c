/* A handler is waited for before what it uses goes away, at any depth of calls. */
#include "kernel.h"

struct queue {
    struct work_struct poll, refill, notify;
    int *entries;
};

static int first_entry(struct queue *queue)
{
    return queue->entries[0];
}

static void poll(struct work_struct *work)
{
    step(first_entry(container_of(work, struct queue, poll)));
}

static void refill(struct work_struct *work)
{
    schedule_work(&container_of(work, struct queue, refill)->notify);
}

static void notify(struct work_struct *work)
{
    step(2);
}

static void free_entries(struct queue *queue)
{
    kfree(queue->entries);
}

void stop_polling(struct queue *queue)
{
    free_entries(queue); /* BUG: stopped-too-late */
    cancel_work_sync(&queue->poll);
}

void stop_refilling(struct queue *queue)
{
    cancel_work_sync(&queue->notify); /* BUG: stopped-too-late */
    cancel_work_sync(&queue->refill);
}

int start(struct queue *queue)
{
    queue->poll.func = poll;
    queue->refill.func = refill;
    queue->notify.func = notify;
    schedule_work(&queue->poll);
    if (step(1)) {
        kfree(queue); /* BUG: freed-while-armed */
        return -EINVAL;
    }
    return 0;
}

void destroy(struct queue *queue)
{
    cancel_work(&queue->poll);
    kfree(queue); /* BUG: freed-while-armed */
}

struct ib_cq {
    int entries;
};
struct own_cq {
    struct ib_cq base;
    struct work_struct flush;
};

void flush_later(struct own_cq *cq)
{
    cq->flush.func = notify;
    schedule_work(&cq->flush); /* BUG: work-never-stopped */
}

void reset(struct own_cq *cq)
{
    cancel_work_sync(&cq->flush);
}

static int destroy_cq(struct ib_cq *base)
{
    struct own_cq *cq = container_of(base, struct own_cq, base);

    return step(cq->base.entries);
}

const struct ib_device_ops {
    int (*destroy_cq)(struct ib_cq *cq);
} operations = {destroy_cq};
