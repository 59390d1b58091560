#include <kernel.h>

struct file { struct mutex mutex; spinlock_t lock; int events; bool is_closed; };

/* Meant to return with the lock, if it succeeds. */
static int file_enter(struct file *file)
{
	if (mutex_lock_interruptible(&file->mutex))
		return -EBUSY;
	if (file->is_closed) {
		mutex_unlock(&file->mutex);
		return -EBUSY;
	}
	return 0;
}

int file_take(struct file *file)
{
	int ret = file_enter(file);

	if (ret)
		return ret;
	if (!file->events)
		return -EFAULT; /* BUG: lock-imbalance */
	mutex_unlock(&file->mutex);
	return 0;
}

static int file_count(struct file *file, bool is_shared)
{
	int ret = 0;

	if (is_shared)
		spin_lock(&file->lock);
	if (file->is_closed)
		goto out; /* BUG: lock-imbalance */
	ret = file->events;
	if (is_shared)
		spin_unlock(&file->lock);
out:
	return ret;
}

/* A lock that its callee forgets is no fault of this one's. */
int file_wait(struct file *file)
{
	int count = file_count(file, 1);

	msleep(1);
	return count + file_count(file, 1);
}

int file_close(struct file *file)
{
	if (file->is_closed)
		goto unlock;
	mutex_lock(&file->mutex);
	file->is_closed = 1;
unlock:
	mutex_unlock(&file->mutex); /* BUG: lock-imbalance */
	return 0;
}
