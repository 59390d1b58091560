/* Sends and receives have the same variable length. */
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>

struct port {
	struct rdma_cm_id *id;
	struct ibv_mr *mr;
	struct ibv_ah *ah;
	char *buffer;
	size_t message_size;
};

int port_open(struct port *p)
{
	struct ibv_qp_init_attr attr = {.qp_type = IBV_QPT_UD, .sq_sig_all = 1};

	return rdma_create_qp(p->id, NULL, &attr);
}

int port_send(struct port *p, uint32_t qpn)
{
	return rdma_post_ud_send(p->id, NULL, p->buffer, p->message_size, p->mr, 0, p->ah, qpn);
}

int port_receive(struct port *p)
{
	return rdma_post_recv(p->id, NULL, p->buffer, p->message_size + 40, p->mr);
}
