#include <infiniband/verbs.h>

void deliver(uint64_t id);

int reap(struct ibv_cq *cq, int *outstanding)
{
    struct ibv_wc wc[8];
    int count = ibv_poll_cq(cq, 8, wc); /* BUG: poll-cq-result */

    *outstanding -= count;
    return 0;
}

int post_twice(struct ibv_qp_ex *qp)
{
    ibv_wr_start(qp);
    ibv_wr_send(qp);
    if (ibv_wr_complete(qp))
        return -1;
    ibv_wr_send(qp); /* BUG: post-sequence */
    return 0;
}
