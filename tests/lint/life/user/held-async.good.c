/* A QP is destroyed for its fatal event. */
#include <errno.h>
#include <infiniband/verbs.h>

int handle_one(struct ibv_context *context)
{
    struct ibv_async_event event;

    if (ibv_get_async_event(context, &event))
        return errno == EAGAIN ? 0 : -1;
    ibv_ack_async_event(&event);
    if (event.event_type == IBV_EVENT_QP_FATAL)
        ibv_destroy_qp(event.element.qp);
    return 0;
}
