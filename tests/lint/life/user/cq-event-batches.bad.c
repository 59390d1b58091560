/* Events are acknowledged in batches of eight. */
#include <infiniband/verbs.h>

struct waiter {
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq;
    unsigned owed;
};

int waiter_sleep(struct waiter *waiter)
{
    struct ibv_cq *cq;
    void *cookie;

    if (ibv_get_cq_event(waiter->channel, &cq, &cookie)) /* BUG: cq-event-ack */
        return -1;
    waiter->owed++;
    return ibv_req_notify_cq(cq, 0);
}

void waiter_close(struct waiter *waiter)
{
    ibv_destroy_cq(waiter->cq);
}
