/* Acknowledgements count events, not completions. */
#include <stdlib.h>
#include <infiniband/verbs.h>

int reap(struct ibv_cq *cq)
{
    struct ibv_wc wc[8];
    void *cookie;
    int count, total = 0;

    if (ibv_get_cq_event(cq->channel, &cq, &cookie))
        return -1;
    if (ibv_req_notify_cq(cq, 0))
        exit(1);
    while ((count = ibv_poll_cq(cq, 8, wc)) > 0)
        total += count;
    ibv_ack_cq_events(cq, total); /* BUG: cq-event-ack */
    return count < 0 ? -1 : total;
}
