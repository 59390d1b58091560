/* The guard is on the id, and the QP may not be there. */
#include <rdma/rdma_cma.h>

int dial(struct sockaddr *to, struct ibv_qp_init_attr *attr)
{
    struct rdma_cm_id *id = NULL;
    int ret = rdma_create_id(NULL, &id, NULL, RDMA_PS_TCP);

    if (!ret)
        ret = rdma_resolve_addr(id, NULL, to, 500);
    if (!ret)
        ret = rdma_create_qp(id, NULL, attr);
    if (!ret)
        ret = rdma_connect(id, NULL);
    if (id) {
        if (id->qp)
            rdma_destroy_qp(id);
        rdma_destroy_id(id);
    }
    return ret;
}
