/* Only polling fails with a negative number. */
#include <errno.h>

struct verbs_context_ops {
    int (*post_send)(int room);
    int (*poll_cq)(int room);
};

static int reserve(int room)
{
    return room ? 0 : -ENOMEM;
}

static int post_send(int room)
{
    return -reserve(room);
}

static int poll_cq(int room)
{
    return room ? 1 : -EINVAL;
}

const struct verbs_context_ops ops = {.post_send = post_send, .poll_cq = poll_cq};
