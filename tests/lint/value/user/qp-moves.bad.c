/* The type of a QP is known from the function that made it. */
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

struct session {
	struct ibv_qp *qp;
};

static struct ibv_qp *make(struct ibv_pd *pd, struct ibv_cq *cq, enum ibv_qp_type type)
{
	struct ibv_qp_init_attr attr = {.send_cq = cq, .recv_cq = cq, .qp_type = type};

	return ibv_create_qp(pd, &attr);
}

int session_open(struct session *s, struct ibv_pd *pd, struct ibv_cq *cq)
{
	s->qp = make(pd, cq, IBV_QPT_RC);
	return s->qp ? 0 : -1;
}

int session_connect(struct session *s, uint32_t qpn)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_RTR, .dest_qp_num = qpn};
	int mask = IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN;

	if (ibv_modify_qp(s->qp, &attr, mask)) /* BUG: qp-attr-mask */
		return -1;
	attr.qp_state = IBV_QPS_RTS;
	mask = IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_MAX_QP_RD_ATOMIC;
	return ibv_modify_qp(s->qp, &attr, mask); /* BUG: qp-attr-mask */
}

int session_tune(struct session *s)
{
	struct ibv_qp_attr attr = {.min_rnr_timer = 12};

	return ibv_modify_qp(s->qp, &attr, IBV_QP_MIN_RNR_TIMER);
}

int any_to_init(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT, .port_num = 1};
	int mask = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT;

	if (qp->qp_type == IBV_QPT_UD)
		mask |= IBV_QP_QKEY;
	else
		mask |= IBV_QP_ACCESS_FLAGS | IBV_QP_PATH_MTU;
	return ibv_modify_qp(qp, &attr, mask); /* BUG: qp-attr-mask */
}

int by_the_manager(struct rdma_cm_id *id, struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_RTR};
	int mask;

	if (rdma_init_qp_attr(id, &attr, &mask))
		return -1;
	return ibv_modify_qp(qp, &attr, mask);
}
