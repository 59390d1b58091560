/* A QP that was made on an id goes before the id. */
#include <rdma/rdma_cma.h>

int answer(struct rdma_cm_id *id, struct ibv_qp_init_attr *attr)
{
    if (rdma_create_qp(id, NULL, attr))
        goto refuse;
    if (rdma_accept(id, NULL) == 0)
        return 0;
refuse:
    rdma_reject(id, NULL, 0);
    rdma_destroy_id(id); /* BUG: destroy-order */
    return -1;
}
