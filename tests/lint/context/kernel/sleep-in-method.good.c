/* create_ah may sleep only if its flags allow. The choice travels through a struct. */
#include <kernel.h>

struct command { bool waits; int status; };

static int run(struct command *command)
{
	while (command->status < 0)
		if (command->waits)
			msleep(1);
	return command->status;
}

int query_port(void)
{
	struct command command = { .waits = 1, .status = -1 };

	return run(&command);
}

int query_device(void)
{
	struct command command = { .waits = 1, .status = -2 };

	return run(&command);
}

static int create_ah(struct ib_ah *ah, struct rdma_ah_init_attr *attr)
{
	struct command command = { .status = ah->number };

	command.waits = attr->flags & RDMA_CREATE_AH_SLEEPABLE;
	return run(&command);
}

const struct ib_device_ops driver_ops = { .create_ah = create_ah };
