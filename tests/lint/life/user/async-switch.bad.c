/* One case of the switch leaves early. */
#include <errno.h>
#include <stdio.h>
#include <infiniband/verbs.h>

int watch(struct ibv_context *context)
{
    struct ibv_async_event event;

    while (ibv_get_async_event(context, &event) == 0) {
        switch (event.event_type) {
        case IBV_EVENT_DEVICE_FATAL:
            return -1; /* BUG: async-event-not-acked */
        default:
            puts(ibv_event_type_str(event.event_type));
        }
        ibv_ack_async_event(&event);
    }
    return errno == EAGAIN ? 0 : -1;
}
