/* An endpoint takes its QP with it, and exit() takes everything. */
#include <stdlib.h>
#include <rdma/rdma_verbs.h>

int greet(struct rdma_addrinfo *address, struct ibv_qp_init_attr *attr, char *text)
{
    struct rdma_cm_id *id;
    struct ibv_mr *mr;
    int ret;

    if (rdma_create_ep(&id, address, NULL, NULL))
        return -1;
    if (rdma_create_qp(id, NULL, attr))
        exit(1);
    mr = rdma_reg_msgs(id, text, 16);
    if (!mr) {
        rdma_destroy_ep(id);
        return -1;
    }
    ret = rdma_connect(id, NULL);
    rdma_dereg_mr(mr);
    rdma_destroy_ep(id);
    return ret;
}
