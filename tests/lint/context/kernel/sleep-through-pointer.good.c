/* A tasklet reaches a transport's method; a work item that it schedules starts afresh. */
#include <kernel.h>

struct link;
struct transport { void (*flush)(struct link *link); };
struct link {
	const struct transport *transport;
	struct tasklet_struct tasklet;
	struct work_struct work;
};

static void slow_work(struct work_struct *work)
{
	msleep(1);
}

static void flush(struct link *link)
{
	schedule_work(&link->work);
}

const struct transport slow_transport = { .flush = flush };

static void send_tasklet(struct tasklet_struct *tasklet)
{
	struct link *link = container_of(tasklet, struct link, tasklet);

	link->transport->flush(link);
}

void link_init(struct link *link)
{
	INIT_WORK(&link->work, slow_work);
	tasklet_setup(&link->tasklet, send_tasklet);
}

bool cancel_work_sync(struct work_struct *work);

void link_stop(struct link *link)
{
	cancel_work_sync(&link->work);
}
