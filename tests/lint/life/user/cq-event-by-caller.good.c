/* A helper gets the event, and its caller acknowledges it. */
#include <infiniband/verbs.h>

static int sleep_on(struct ibv_comp_channel *channel)
{
    struct ibv_cq *woken;
    void *cookie;

    return ibv_get_cq_event(channel, &woken, &cookie);
}

int await(struct ibv_cq *cq)
{
    if (sleep_on(cq->channel))
        return -1;
    ibv_ack_cq_events(cq, 1);
    if (ibv_req_notify_cq(cq, 0))
        return -1;
    return 0;
}
