/* A region that was registered through an id goes before the endpoint. */
#include <rdma/rdma_verbs.h>

struct client {
    struct rdma_cm_id *id;
    struct ibv_mr *mr;
    char bytes[64];
};

int client_open(struct client *client, struct rdma_addrinfo *to, struct ibv_qp_init_attr *attr)
{
    if (rdma_create_ep(&client->id, to, NULL, attr))
        return -1;
    client->mr = rdma_reg_msgs(client->id, client->bytes, sizeof client->bytes);
    if (client->mr)
        return 0;
    rdma_destroy_ep(client->id);
    return -1;
}

void client_close(struct client *client)
{
    rdma_disconnect(client->id);
    rdma_dereg_mr(client->mr);
    rdma_destroy_ep(client->id);
}
