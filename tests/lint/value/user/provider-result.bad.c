/* A provider that fails as the kernel does. */
#include <errno.h>

struct verbs_context_ops {
    int (*post_send)(int room);
    int (*post_recv)(int room);
    int (*poll_cq)(int room);
};

int ring(void);

static int post_send(int room)
{
    if (!room)
        return -ENOMEM; /* BUG: provider-result */
    return 0;
}

static int post_recv(int room)
{
    int result;

    if (room)
        result = ring();
    else
        result = -1;
    return result; /* BUG: provider-result */
}

const struct verbs_context_ops ops = {.post_send = post_send, .post_recv = post_recv};
