/* A handler that nothing here calls gets the new id. */
#include <rdma/rdma_cma.h>

int on_request(struct rdma_cm_event *event, struct ibv_qp_init_attr *attr)
{
    struct rdma_cm_id *id = event->id;

    if (event->event != RDMA_CM_EVENT_CONNECT_REQUEST)
        return 0;
    if (rdma_create_qp(id, NULL, attr)) {
        rdma_reject(id, NULL, 0);
        rdma_destroy_id(id);
        return -1;
    }
    if (rdma_accept(id, NULL) == 0)
        return 0;
    rdma_reject(id, NULL, 0);
    rdma_destroy_qp(id);
    rdma_destroy_id(id);
    return -1;
}
