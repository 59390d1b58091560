/* The QP is made in one function, and waited on in another. */
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>

struct client {
	struct rdma_cm_id *id;
	struct ibv_mr *mr;
	char buffer[64];
};

int client_attach(struct client *c)
{
	struct ibv_qp_init_attr attr = {.qp_type = IBV_QPT_RC, .cap = {4, 4, 1, 1, 0}};

	return rdma_create_qp(c->id, NULL, &attr);
}

int client_write(struct client *c, uint64_t address, uint32_t key)
{
	struct ibv_wc wc;
	int flags = IBV_SEND_FENCE;

	if (rdma_post_write(c->id, NULL, c->buffer, sizeof(c->buffer), c->mr, flags, address, key))
		return -1;
	return rdma_get_send_comp(c->id, &wc) == 1 && wc.status == IBV_WC_SUCCESS ? 0 : -1; /* BUG: unsignaled-wait */
}

int client_burst(struct client *c, int count)
{
	struct ibv_wc wc;

	for (int i = 0; i < count; i++) {
		int is_last = i == count - 1;

		if (rdma_post_send(c->id, NULL, c->buffer, 8, c->mr, is_last ? IBV_SEND_SIGNALED : 0))
			return -1;
	}
	return rdma_get_send_comp(c->id, &wc) == 1 ? 0 : -1;
}
