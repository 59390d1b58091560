struct mutex { int owner; };
typedef struct { int raw; } spinlock_t;
struct work_struct { void (*func)(struct work_struct *work); };
struct timer_list { void (*function)(struct timer_list *timer); };
struct ib_cqe { void (*done)(void); };
struct ib_send_wr { struct ib_cqe *wr_cqe; };
struct ib_recv_wr { struct ib_cqe *wr_cqe; };
struct ib_qp_init_attr { struct ib_cq *send_cq, *recv_cq; };
enum ib_poll_context { IB_POLL_SOFTIRQ, IB_POLL_WORKQUEUE, IB_POLL_DIRECT };

void mutex_lock(struct mutex *lock);
void mutex_unlock(struct mutex *lock);
void spin_lock(spinlock_t *lock);
void spin_unlock(spinlock_t *lock);
void init_timer_key(struct timer_list *timer, void (*function)(struct timer_list *));
void schedule_work(struct work_struct *work);
void prepare_to_wait(void);
void schedule(void);
long *get_current(void);
#define TASK_RUNNING 0
#define set_current_state(state) (*get_current() = (state))
struct ib_cq *ib_alloc_cq(enum ib_poll_context context);
void ib_process_cq_direct(struct ib_cq *cq);
void mark(void);
