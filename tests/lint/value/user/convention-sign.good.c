/* Old providers gave negative errors, so some code drops the sign. */
#include <infiniband/verbs.h>

int post(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
    struct ibv_recv_wr *bad;
    int ret = ibv_post_recv(qp, wr, &bad);

    if (ret < 0)
        ret = -ret;
    return ret;
}
