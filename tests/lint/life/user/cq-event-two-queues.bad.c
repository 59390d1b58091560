/* Two CQs share a channel. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct pair {
    struct ibv_comp_channel *channel;
    struct ibv_cq *send, *receive;
};

void pair_open(struct pair *pair, struct ibv_context *context)
{
    pair->send = ibv_create_cq(context, 8, NULL, pair->channel, 0);
    pair->receive = ibv_create_cq(context, 8, NULL, pair->channel, 0);
    if (!pair->send || !pair->receive)
        exit(1);
}

int pair_sleep(struct pair *pair)
{
    struct ibv_cq *cq;
    void *cookie;

    if (ibv_get_cq_event(pair->channel, &cq, &cookie))
        return -1;
    ibv_ack_cq_events(pair->receive, 1); /* BUG: cq-event-ack */
    return ibv_req_notify_cq(cq, 0);
}
