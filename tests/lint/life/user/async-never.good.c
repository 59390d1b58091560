/* Events are only logged. */
#include <errno.h>
#include <stdio.h>
#include <infiniband/verbs.h>

static void show(const struct ibv_async_event *event)
{
    puts(ibv_event_type_str(event->event_type));
}

void *watch(void *context)
{
    struct ibv_async_event event;

    for (;;) {
        if (ibv_get_async_event(context, &event)) {
            if (errno == EAGAIN)
                continue;
            return NULL;
        }
        show(&event);
        ibv_ack_async_event(&event);
    }
}
