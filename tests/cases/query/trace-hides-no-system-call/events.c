#include "verbs.h"

int ibv_wait(struct ibv_context *context)
{
    int event;

    if (read(context->async_fd, &event, sizeof event) <= 0)
        return -1;
    return context->ops.post_recv(context);
}

#ifdef STATIC_BUILD
static inline int __ibv_wait(struct ibv_context *context)
{
    return ibv_wait(context);
}
#define ibv_wait(context) __ibv_wait(context)
#endif

int ibv_in_another_library(void);

int start(void)
{
    return ibv_in_another_library();
}
