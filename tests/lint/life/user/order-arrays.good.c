/* The QPs of an array share a receive queue. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct hub {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
    struct ibv_srq *srq;
    struct ibv_qp *qp[4];
};

void hub_open(struct hub *hub, struct ibv_srq_init_attr *size)
{
    hub->srq = ibv_create_srq(hub->pd, size);
    if (!hub->srq)
        exit(1);
    for (int i = 0; i < 4; i++) {
        struct ibv_qp_init_attr attr = {
            .send_cq = hub->cq, .recv_cq = hub->cq, .srq = hub->srq, .qp_type = IBV_QPT_RC};

        hub->qp[i] = ibv_create_qp(hub->pd, &attr);
        if (!hub->qp[i])
            exit(1);
    }
}

void hub_close(struct hub *hub)
{
    for (int i = 0; i < 4; i++)
        ibv_destroy_qp(hub->qp[i]);
    ibv_destroy_srq(hub->srq);
}
