#ifndef _LINUX_SPINLOCK_H
#define _LINUX_SPINLOCK_H

typedef struct spinlock {
	int ticket;
} spinlock_t;

void spin_lock_init(spinlock_t *lock);
unsigned long _raw_spin_lock_irqsave(spinlock_t *lock);
void spin_unlock_irqrestore(spinlock_t *lock, unsigned long flags);

#define spin_lock_irqsave(lock, flags)			\
	do {						\
		flags = _raw_spin_lock_irqsave(lock);	\
	} while (0)

#endif
