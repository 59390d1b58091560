/* The counted events are acknowledged at the end. */
#include <infiniband/verbs.h>

struct waiter {
    struct ibv_cq *cq;
    unsigned owed;
};

void waiter_close(struct waiter *waiter)
{
    ibv_destroy_cq(waiter->cq); /* BUG: destroy-before-ack */
    ibv_ack_cq_events(waiter->cq, waiter->owed);
}
