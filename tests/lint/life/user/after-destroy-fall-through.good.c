/* One label releases what the next releases again. */
#include <rdma/rdma_cma.h>

int try_pair(struct rdma_addrinfo *to, struct ibv_qp_init_attr *attr)
{
    struct rdma_cm_id *id;
    int ret = rdma_create_ep(&id, to, NULL, attr);

    if (ret)
        return ret;
    ret = rdma_connect(id, NULL);
    if (ret) {
        goto out;
    }
    rdma_disconnect(id);
out:
    rdma_destroy_ep(id);
    return ret;
}
