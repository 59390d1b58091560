/* Events are counted in a member, and acknowledged at the end. */
#include <infiniband/verbs.h>

struct waiter {
    struct ibv_cq *cq;
    unsigned owed;
};

int waiter_sleep(struct waiter *waiter)
{
    struct ibv_cq *woken;
    void *cookie;

    if (ibv_get_cq_event(waiter->cq->channel, &woken, &cookie))
        return -1;
    if (ibv_req_notify_cq(woken, 0))
        return -1; /* BUG: cq-event-ack */
    waiter->owed++;
    return 0;
}

void waiter_close(struct waiter *waiter)
{
    ibv_ack_cq_events(waiter->cq, waiter->owed);
    ibv_destroy_cq(waiter->cq);
}
