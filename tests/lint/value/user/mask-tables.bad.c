/* Masks come from helpers, and the types of two QPs do not mix. */
#include <string.h>
#include <infiniband/verbs.h>

struct node {
	struct ibv_qp *control, *data;
};

static struct ibv_qp *make(struct ibv_pd *pd, struct ibv_cq *cq, int is_datagram)
{
	struct ibv_qp_init_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.send_cq = attr.recv_cq = cq;
	attr.qp_type = is_datagram ? IBV_QPT_UD : IBV_QPT_UC;
	return ibv_create_qp(pd, &attr);
}

int node_open(struct node *node, struct ibv_pd *pd, struct ibv_cq *cq)
{
	node->control = make(pd, cq, 1);
	node->data = make(pd, cq, 0);
	return node->control && node->data ? 0 : -1;
}

static int move(struct ibv_qp *qp, enum ibv_qp_state state, int mask)
{
	struct ibv_qp_attr attr = {.qp_state = state, .port_num = 1};

	return ibv_modify_qp(qp, &attr, IBV_QP_STATE | mask);
}

int node_start(struct node *node)
{
	if (move(node->control, IBV_QPS_INIT, IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_QKEY))
		return -1;
	if (move(node->control, IBV_QPS_RTR, 0) || move(node->control, IBV_QPS_RTS, IBV_QP_SQ_PSN))
		return -1;
	return move(node->data, IBV_QPS_RTS, IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT); /* BUG: qp-attr-mask */
}

int node_init_data(struct node *node)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT, .port_num = 1};
	int mask = IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX;

	return ibv_modify_qp(node->data, &attr, mask); /* BUG: qp-attr-mask */
}

int without_state(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_RTS, .sq_psn = 1};

	return ibv_modify_qp(qp, &attr, IBV_QP_SQ_PSN); /* BUG: qp-attr-mask */
}
