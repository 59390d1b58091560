#include <kernel.h>

struct table { struct mutex mutex; int count; struct work_struct work; struct rdma_cm_id *id; };

static void table_shrink(struct table *table)
{
	lockdep_assert_held(&table->mutex);
	table->count--;
}

static void table_empty(struct table *table)
{
	while (table->count)
		table_shrink(table);
}

void table_close(struct table *table)
{
	mutex_lock(&table->mutex);
	table_empty(table);
	mutex_unlock(&table->mutex);
}

/* For callers that hold the lock. */
void table_close_locked(struct table *table)
{
	table_empty(table);
}

static void expire_work(struct work_struct *work)
{
	struct table *table = container_of(work, struct table, work);

	table_empty(table); /* BUG: lock-not-held */
	if (rdma_accept(table->id, NULL)) /* BUG: lock-not-held */
		table->count = -1;
}

void table_init(struct table *table)
{
	INIT_WORK(&table->work, expire_work);
}
