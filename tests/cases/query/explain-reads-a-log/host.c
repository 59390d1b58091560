#include <errno.h>
#include <pthread.h>

enum status { DONE, RETRIES_EXCEEDED = 12 };

struct queue {
    pthread_mutex_t state_lock;
    enum status status;
    void (*done)(struct queue *queue);
};

int printk(const char *format, ...);

const char *const texts[] = {[RETRIES_EXCEEDED] = "transport retry counter exceeded at last"};

static void complete(struct queue *q)
{
    pthread_mutex_lock(&q->state_lock);
    printk("%s failure: %s (%d) code %#x\n", "command", texts[q->status], q->status, 1);
    pthread_mutex_unlock(&q->state_lock);
}

static void inlined(struct queue *q)
{
    q->done(q);
}

void poll_queue(struct queue *q, int err)
{
    q->done = complete;
    inlined(q);
    printk("cleanup has failed, err = %d\n", err);
}

void drain_queue(int count)
{
    printk("cleanup has failed, err = %d\n", count);
}
