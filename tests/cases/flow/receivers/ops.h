struct ib_device_ops { void (*destroy_qp)(void); };
typedef struct spinlock { int owner; } spinlock_t;
void spin_lock(spinlock_t *lock);
void spin_unlock(spinlock_t *lock);
void destroy_qp(const struct ib_device_ops *ops);
void mark(void);
