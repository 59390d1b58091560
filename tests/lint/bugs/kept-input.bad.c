/* Input keeps its need of a bound in a member, through a callback, a loop and a byte swap. */
#include "kernel.h"

struct command {
    unsigned slot, count, entries, shift, rate, parts, length, index;
};
struct attributes {
    unsigned rate;
};
struct queue {
    const struct queue_ops {
        int (*modify)(struct attributes *attributes);
    } *ops;
    unsigned slot, size;
};

int slots[16];

int choose(struct queue *queue, const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    queue->slot = command.slot;
    return 0;
}

int use_later(struct queue *queue)
{
    return slots[queue->slot]; /* BUG: user-input-unbounded */
}

int modify(struct queue *queue, const void *user)
{
    struct command command;
    struct attributes attributes;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    attributes.rate = command.rate;
    return queue->ops->modify(&attributes);
}

static int modify_in_driver(struct attributes *attributes)
{
    return 1 << attributes->rate; /* BUG: user-input-unbounded */
}

const struct queue_ops driver_ops = {modify_in_driver};

struct parameters {
    const struct command *command;
};

static int clear(const struct parameters *parameters)
{
    for (unsigned i = 0; i < parameters->command->count; i++)
        slots[i] = 0; /* BUG: user-input-unbounded */
    return 0;
}

int clear_slots(const void *user)
{
    struct command command;
    const struct parameters parameters = {&command};

    return copy_from_user(&command, user, sizeof command) ? -EINVAL : clear(&parameters);
}

int resize(struct queue *queue, const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command) || command.shift > 8)
        return -EINVAL;
    queue->size = command.entries << command.shift; /* BUG: user-input-unbounded */
    return 0;
}

int divide(const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    return 4096 / command.parts; /* BUG: user-input-unbounded */
}

int compare_with_input(const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command) || command.index >= command.count)
        return -EINVAL;
    return slots[command.index]; /* BUG: user-input-unbounded */
}

int swap_twice(const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    return slots[__builtin_bswap32(command.slot)]; /* BUG: user-input-unbounded */
}

int deliver(void *data, size_t length);

int take_off(void *data, unsigned room, const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    return deliver(data, room - command.length); /* BUG: user-input-unbounded */
}

struct nlattr;
struct nlattr *nla_next(const struct nlattr *attribute, int *left);
int nla_len(const struct nlattr *attribute);
unsigned nla_get_u32(const struct nlattr *attribute);

unsigned read_next(const struct nlattr *previous, int left)
{
    const struct nlattr *attribute = nla_next(previous, &left);

    return nla_get_u32(attribute); /* BUG: netlink-length-unchecked */
}
