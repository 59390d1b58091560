/* The CQ goes untested into the attributes of a QP. */
#include <infiniband/verbs.h>

struct ibv_qp *make_pair(struct ibv_pd *pd)
{
    struct ibv_qp_init_attr attr = {.qp_type = IBV_QPT_RC};
    struct ibv_cq *cq = ibv_create_cq(pd->context, 8, NULL, NULL, 0);
    struct ibv_qp *qp;

    if (cq == NULL)
        return NULL;
    attr.send_cq = attr.recv_cq = cq;
    qp = ibv_create_qp(pd, &attr);
    if (!qp)
        ibv_destroy_cq(cq);
    return qp;
}
