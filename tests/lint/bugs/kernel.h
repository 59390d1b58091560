/* As much of the kernel's API as these tests call. */
#define NULL ((void *)0)
#define ENOMEM 12
#define EINVAL 22
#define container_of(pointer, type, member) \
    ((type *)((char *)(pointer) - __builtin_offsetof(type, member)))

typedef unsigned long size_t;
typedef unsigned gfp_t;
#define GFP_KERNEL 0xcc0u

void *kzalloc(size_t size, gfp_t flags);
void kfree(const void *memory);
void *memcpy(void *to, const void *from, size_t size);
int snprintf(char *to, size_t size, const char *format, ...);
int scnprintf(char *to, size_t size, const char *format, ...);
long simple_read_from_buffer(void *to, size_t count, long *at, const void *from, size_t size);
unsigned long copy_from_user(void *to, const void *from, size_t size);

struct lock {
    int word;
};
void spin_lock(struct lock *lock);
void spin_unlock(struct lock *lock);

struct kref {
    int count;
};
void kref_init(struct kref *ref);
void kref_get(struct kref *ref);
int kref_get_unless_zero(struct kref *ref);
int kref_put(struct kref *ref, void (*release)(struct kref *ref));

struct xarray {
    void *head;
};
int xa_insert(struct xarray *table, unsigned long index, void *entry, gfp_t flags);
void *xa_erase(struct xarray *table, unsigned long index);
void *xa_load(struct xarray *table, unsigned long index);

struct list_head {
    struct list_head *next, *prev;
};
void list_add(struct list_head *entry, struct list_head *head);
void list_del(struct list_head *entry);

struct work_struct {
    void (*func)(struct work_struct *work);
};
int schedule_work(struct work_struct *work);
int cancel_work(struct work_struct *work);
int cancel_work_sync(struct work_struct *work);
struct tasklet_struct {
    void (*callback)(struct tasklet_struct *tasklet);
};
void tasklet_setup(struct tasklet_struct *tasklet, void (*callback)(struct tasklet_struct *));
struct rcu_head {
    void *next;
};
void call_rcu(struct rcu_head *head, void (*callback)(struct rcu_head *head));
void rcu_barrier(void);
void rcu_read_lock(void);
void rcu_read_unlock(void);

struct net_device {
    int mtu;
};
struct net_device *dev_get_by_index(void *net, int index);
void dev_put(struct net_device *device);

int step(int number);
