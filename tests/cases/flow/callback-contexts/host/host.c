#include "../kernel.h"

static void host_recv_done(void) { mark(); }
static void host_send_done(void) { mark(); }

void host_create(struct ib_qp_init_attr *attr)
{
    struct ib_cq *recv_cq = ib_alloc_cq(IB_POLL_SOFTIRQ);
    struct ib_cq *send_cq = ib_alloc_cq(IB_POLL_DIRECT);

    attr->send_cq = send_cq;
    attr->recv_cq = recv_cq;
}

void host_post_recv(struct ib_recv_wr *wr, struct ib_cqe *cqe)
{
    cqe->done = host_recv_done;
    wr->wr_cqe = cqe;
}

void host_post_send(struct ib_send_wr *wr, struct ib_cqe *cqe)
{
    cqe->done = host_send_done;
    wr->wr_cqe = cqe;
}

void host_poll(struct mutex *lock, struct ib_cq *cq)
{
    mutex_lock(lock);
    ib_process_cq_direct(cq);
    mutex_unlock(lock);
}
