/* A sum of input does not wrap in its test, and shared memory is read once. */
#include "kernel.h"

struct command {
    unsigned offset, length;
};
struct rvt_rwq {
    unsigned head;
};

int in_range(const void *user)
{
    struct command command;

    if (copy_from_user(&command, user, sizeof command))
        return -EINVAL;
    if (command.offset + command.length > 4096) /* BUG: user-input-unbounded */
        return -EINVAL;
    return 0;
}

int slots[16];

int fetch(struct rvt_rwq *queue)
{
    unsigned head = queue->head;

    if (head >= 16)
        return -EINVAL;
    return slots[queue->head]; /* BUG: user-input-unbounded */
}
