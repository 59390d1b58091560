/* Only one of two CQs serves the QP, and each is made by a function of its own. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct node {
    struct ibv_pd *pd;
    struct ibv_cq *data_cq, *spare_cq;
    struct ibv_qp *qp;
};

int node_queues(struct node *node)
{
    node->data_cq = ibv_create_cq(node->pd->context, 8, NULL, NULL, 0);
    if (!node->data_cq)
        exit(1);
    node->spare_cq = ibv_create_cq(node->pd->context, 8, NULL, NULL, 0);
    if (!node->spare_cq)
        exit(1);
    return 0;
}

int node_pair(struct node *node)
{
    struct ibv_qp_init_attr attr = {
        .send_cq = node->data_cq, .recv_cq = node->data_cq, .qp_type = IBV_QPT_RC};

    node->qp = ibv_create_qp(node->pd, &attr);
    return node->qp ? 0 : -1;
}

static void drop_queue(struct ibv_cq *cq)
{
    if (cq)
        ibv_destroy_cq(cq);
}

void nodes_close(struct node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        drop_queue(nodes[i].spare_cq);
        ibv_destroy_qp(nodes[i].qp);
        drop_queue(nodes[i].data_cq);
    }
}
