#include "kernel.h"

static spinlock_t pool_lock;

/* The one place that runs everybody's callbacks: its lock is none of theirs. */
void run_all(struct work_struct *work, struct ib_cqe *cqe)
{
    spin_lock(&pool_lock);
    work->func(work);
    cqe->done();
    spin_unlock(&pool_lock);
}

static void work_item(struct work_struct *work) { mark(); }
static void below_timer(void) { mark(); }
static void timer_fired(struct timer_list *timer) { below_timer(); }

static void waits(void)
{
    mark();
    schedule();
    mark();
}

void setup(struct mutex *lock, struct work_struct *work, struct timer_list *timer)
{
    mutex_lock(lock);
    work->func = work_item;
    init_timer_key(timer, timer_fired);
    mutex_unlock(lock);
    prepare_to_wait();
    waits();
}

struct conn {
    struct work_struct open, close;
};

static void opens(struct work_struct *work) { mark(); }
static void closes(struct work_struct *work) {}

void start(struct conn *conn)
{
    (&conn->open)->func = opens;
    conn->close.func = closes;
    spin_lock(&pool_lock);
    schedule_work(&conn->open);
    spin_unlock(&pool_lock);
}

void sleeps_by_hand(void)
{
    set_current_state(1);
    mark();
    set_current_state(TASK_RUNNING);
    mark();
}
