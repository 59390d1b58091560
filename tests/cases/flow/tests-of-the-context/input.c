struct timer_list { void (*function)(struct timer_list *); };
struct spinlock { int word; };
int preempt_count(void);
void spin_lock(struct spinlock *lock);
void spin_unlock(struct spinlock *lock);
void mark(void);
#define in_interrupt() (preempt_count() & 0xffff00)

static void later_or_now(void)
{
    if (!in_interrupt())
        mark();
    else
        mark();
    mark();
}

static void expired(struct timer_list *timer) { later_or_now(); }
void arm(struct timer_list *timer) { timer->function = expired; }

/* The test says nothing of locks. */
void under_lock(struct spinlock *lock)
{
    spin_lock(lock);
    if (!in_interrupt())
        mark();
    spin_unlock(lock);
}
