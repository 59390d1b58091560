/* The channel is made only for those who sleep. */
#include <stdbool.h>
#include <stdlib.h>
#include <infiniband/verbs.h>

struct waiter {
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq;
    bool sleeps;
};

void waiter_open(struct waiter *waiter, struct ibv_context *context)
{
    waiter->channel = NULL;
    if (waiter->sleeps && !(waiter->channel = ibv_create_comp_channel(context)))
        exit(1);
    waiter->cq = ibv_create_cq(context, 8, NULL, waiter->channel, 0);
    if (!waiter->cq)
        exit(1);
}

void waiter_close(struct waiter *waiter)
{
    ibv_destroy_cq(waiter->cq);
    ibv_destroy_comp_channel(waiter->channel); /* BUG: destroy-null */
}
