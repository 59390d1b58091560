/* Each caller without the lock is a finding, though one work item leads to both. */
#include <kernel.h>

struct table { struct mutex mutex; int count; struct work_struct work; };

static void drop(struct table *table)
{
	lockdep_assert_held(&table->mutex);
	table->count--;
}

static void drop_oldest(struct table *table)
{
	drop(table);
}

static void drop_newest(struct table *table)
{
	drop(table);
}

static void trim(struct table *table)
{
	drop_oldest(table);
	drop_newest(table);
}

static void trim_work(struct work_struct *work)
{
	struct table *table = container_of(work, struct table, work);

	mutex_lock(&table->mutex);
	trim(table);
	mutex_unlock(&table->mutex);
}

void table_init(struct table *table)
{
	INIT_WORK(&table->work, trim_work);
}
