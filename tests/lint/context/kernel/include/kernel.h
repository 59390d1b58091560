/* As much of a kernel as the rules about contexts and locks need. */
#ifndef KERNEL_H
#define KERNEL_H

#define NULL ((void *)0)
#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - __builtin_offsetof(type, member)))
#define EFAULT 14
#define EBUSY 16

typedef _Bool bool;
typedef unsigned int u32;
typedef unsigned int gfp_t;
#define GFP_ATOMIC ((gfp_t)0x820)
#define GFP_KERNEL ((gfp_t)0xcc0)
void *kmalloc(unsigned long size, gfp_t flags);
void kfree(const void *memory);
void msleep(unsigned int milliseconds);

struct lockdep_map { int key; };
int lock_is_held(const struct lockdep_map *map);
#define lockdep_assert_held(lock) ((void)lock_is_held(&(lock)->dep_map))

struct mutex { int owner; struct lockdep_map dep_map; };
void mutex_lock(struct mutex *lock);
void mutex_lock_nested(struct mutex *lock, unsigned int subclass);
int mutex_lock_interruptible(struct mutex *lock);
int mutex_trylock(struct mutex *lock);
void mutex_unlock(struct mutex *lock);

typedef struct spinlock { int owner; struct lockdep_map dep_map; } spinlock_t;
void spin_lock(spinlock_t *lock);
void spin_unlock(spinlock_t *lock);
void spin_lock_bh(spinlock_t *lock);
void spin_unlock_bh(spinlock_t *lock);
void spin_lock_irq(spinlock_t *lock);
void spin_unlock_irq(spinlock_t *lock);
void rcu_read_lock(void);
void rcu_read_unlock(void);

struct work_struct { void (*func)(struct work_struct *work); };
#define INIT_WORK(work, function) ((work)->func = (function))
bool schedule_work(struct work_struct *work);

struct tasklet_struct { void (*callback)(struct tasklet_struct *tasklet); };
void tasklet_setup(struct tasklet_struct *tasklet, void (*callback)(struct tasklet_struct *));
int request_irq(unsigned int irq, int (*handler)(int, void *), unsigned long flags,
		const char *name, void *data);

struct ib_device;
struct ib_cq { void *cq_context; };
struct ib_wc { struct ib_cqe *wr_cqe; int status; };
struct ib_cqe { void (*done)(struct ib_cq *cq, struct ib_wc *wc); };
enum ib_poll_context { IB_POLL_SOFTIRQ, IB_POLL_WORKQUEUE, IB_POLL_UNBOUND_WORKQUEUE, IB_POLL_DIRECT };
struct ib_cq *ib_alloc_cq(struct ib_device *device, void *context, int entries, int vector,
			  enum ib_poll_context poll);

enum { RDMA_CREATE_AH_SLEEPABLE = 1 };
struct ib_ah { int number; };
struct rdma_ah_init_attr { u32 flags; };
struct ib_qp;
struct ib_device_ops {
	int (*post_send)(struct ib_qp *qp);
	int (*create_ah)(struct ib_ah *ah, struct rdma_ah_init_attr *attr);
};

enum rdma_cm_event_type { RDMA_CM_EVENT_ROUTE_RESOLVED, RDMA_CM_EVENT_CONNECT_REQUEST,
			  RDMA_CM_EVENT_ADDR_CHANGE, RDMA_CM_EVENT_DEVICE_REMOVAL };
struct rdma_cm_event { enum rdma_cm_event_type event; };
struct rdma_cm_id {
	void *context;
	int (*event_handler)(struct rdma_cm_id *id, struct rdma_cm_event *event);
};
int rdma_connect(struct rdma_cm_id *id, void *param);
int rdma_connect_locked(struct rdma_cm_id *id, void *param);
int rdma_accept(struct rdma_cm_id *id, void *param);
int rdma_disconnect(struct rdma_cm_id *id);
void rdma_destroy_id(struct rdma_cm_id *id);
void rdma_lock_handler(struct rdma_cm_id *id);
void rdma_unlock_handler(struct rdma_cm_id *id);

#endif
