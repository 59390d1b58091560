/* The destructor never destroys the QP of its id. */
#include <rdma/rdma_cma.h>

struct client {
    struct rdma_cm_id *id;
};

int client_prepare(struct client *client, struct ibv_qp_init_attr *attr)
{
    return rdma_create_qp(client->id, NULL, attr);
}

void client_close(struct client *client)
{
    if (client->id->qp)
        rdma_destroy_qp(client->id);
    rdma_destroy_id(client->id);
}
