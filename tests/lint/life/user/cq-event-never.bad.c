/* A channel with one CQ; nothing acknowledges its events. */
#include <infiniband/verbs.h>

int sleep_on(struct ibv_cq *cq)
{
    struct ibv_cq *woken;
    void *cookie;

    if (ibv_get_cq_event(cq->channel, &woken, &cookie)) /* BUG: cq-event-ack */
        return -1;
    if (woken != cq)
        return -1;
    return ibv_req_notify_cq(cq, 0);
}
