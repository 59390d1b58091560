/* One fault hides no other. */
#include <kernel.h>

struct port { spinlock_t lock; int state; struct tasklet_struct tasklet; struct ib_qp *qp; };
int port_is_down(void);

static void count_reset(struct port *port)
{
	spin_lock_bh(&port->lock);
	port->state++;
	spin_unlock_bh(&port->lock);
}

int port_reset(struct port *port)
{
	spin_lock_bh(&port->lock);
	if (port_is_down())
		return -EBUSY; /* BUG: lock-imbalance */
	count_reset(port); /* BUG: double-lock */
	msleep(1); /* BUG: sleep-in-atomic */
	spin_unlock_bh(&port->lock);
	return 0;
}

static void port_poll(struct tasklet_struct *tasklet)
{
	struct port *port = container_of(tasklet, struct port, tasklet);

	spin_lock(&port->lock);
	port->state = 0;
	spin_unlock(&port->lock);
}

/* Only the core calls it, from anywhere. */
static int port_post(struct ib_qp *qp)
{
	struct port *port = (struct port *)qp;

	spin_lock(&port->lock); /* BUG: irq-unsafe-lock */
	port->state = 1;
	spin_unlock(&port->lock);
	return 0;
}

const struct ib_device_ops port_ops = { .post_send = port_post };

void port_init(struct port *port)
{
	tasklet_setup(&port->tasklet, port_poll);
}
