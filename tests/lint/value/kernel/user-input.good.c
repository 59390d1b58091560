/* What user space sends is bounded before it is used. */
#include "rdma.h"

struct command {
	u32 port, length, count;
	u8 log_depth;
};

struct device {
	u32 ports[4];
	u32 *table, table_size, depth;
	char name[32];
};

static int set_depth(struct device *device, const struct command *command)
{
	if (command->log_depth > 16)
		return -EINVAL;
	device->depth = 1U << command->log_depth;
	return 0;
}

int create_queue(struct device *device, struct ib_udata *udata)
{
	struct command command;

	if (ib_copy_from_udata(&command, udata, sizeof(command)))
		return -EFAULT;
	return set_depth(device, &command);
}

int query_port(struct device *device, struct ib_udata *udata)
{
	struct command command;

	if (ib_copy_from_udata(&command, udata, sizeof(command)))
		return -EFAULT;
	if (command.port >= 4)
		return -EINVAL;
	return (int)device->ports[command.port];
}

int look_up(struct device *device, struct ib_udata *udata)
{
	struct command command;

	if (ib_copy_from_udata(&command, udata, sizeof(command)))
		return -EFAULT;
	if (command.count >= device->table_size)
		return -EINVAL;
	return (int)device->table[command.count];
}

int rename_device(struct device *device, struct ib_udata *udata, const char *name)
{
	struct command command;
	u32 length;

	if (ib_copy_from_udata(&command, udata, sizeof(command)))
		return -EFAULT;
	length = command.length;
	if (length > sizeof(device->name))
		length = sizeof(device->name);
	memcpy(device->name, name, length);
	return 0;
}

int release_port(struct device *device, const u32 *from_user)
{
	u32 port;

	if (get_user(port, from_user))
		return -EFAULT;
	if (port >= 4)
		return -EINVAL;
	device->ports[port] = 0;
	return 0;
}
