/* The destructor is run for a connection that has no QP yet. */
#include <stdlib.h>
#include <rdma/rdma_cma.h>

struct connection {
    struct rdma_cm_id *id;
    int has_qp;
};

static void connection_free(struct connection *connection)
{
    rdma_destroy_qp(connection->id);
    rdma_destroy_id(connection->id);
    free(connection);
}

struct connection *connection_new(struct sockaddr *to, struct ibv_qp_init_attr *attr)
{
    struct connection *connection = calloc(1, sizeof *connection);

    if (!connection)
        return NULL;
    if (rdma_create_id(NULL, &connection->id, NULL, RDMA_PS_TCP)) {
        free(connection);
        return NULL;
    }
    if (rdma_resolve_addr(connection->id, NULL, to, 2000) ||
        rdma_create_qp(connection->id, NULL, attr)) {
        connection_free(connection); /* BUG: destroy-null */
        return NULL;
    }
    connection->has_qp = 1;
    return connection;
}
