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

    if (ibv_get_cq_event(waiter->channel, &cq, &cookie))
        return -1;
    if (++waiter->owed == 8) {
        ibv_ack_cq_events(cq, 8);
        waiter->owed = 0;
    }
    return ibv_req_notify_cq(cq, 0);
}

void waiter_close(struct waiter *waiter)
{
    ibv_ack_cq_events(waiter->cq, waiter->owed);
    ibv_destroy_cq(waiter->cq);
}
