#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int to_err(struct ibv_qp *qp)
{
	struct ibv_qp_attr a = {.qp_state = IBV_QPS_ERR, .cur_qp_state = IBV_QPS_RTS};
	return ibv_modify_qp(qp, &a, IBV_QP_STATE | IBV_QP_CUR_STATE); /* BUG: qp-attr-mask */
}
int resize(struct ibv_qp *qp)
{
	struct ibv_qp_attr a = {.cap = {64, 64, 1, 1, 0}};
	return ibv_modify_qp(qp, &a, IBV_QP_CAP); /* BUG: qp-attr-mask */
}
int skip_init(struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_qp **out)
{
	struct ibv_qp_init_attr i = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD, .cap = {1, 1, 1, 1}};
	struct ibv_qp *qp = *out = ibv_create_qp(pd, &i);
	if (!qp)
		return -1;
	struct ibv_qp_attr a = {.qp_state = IBV_QPS_RTR};
	return ibv_modify_qp(qp, &a, IBV_QP_STATE); /* BUG: qp-attr-mask */
}
int skip_rtr(struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_qp **out)
{
	struct ibv_qp_init_attr i = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD, .cap = {1, 1, 1, 1}};
	struct ibv_qp *qp = *out = ibv_create_qp(pd, &i);
	if (!qp)
		return -1;
	struct ibv_qp_attr a = {.qp_state = IBV_QPS_INIT, .port_num = 1, .qkey = 7};
	if (ibv_modify_qp(qp, &a, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY))
		return -1;
	a.qp_state = IBV_QPS_RTS;
	return ibv_modify_qp(qp, &a, IBV_QP_STATE | IBV_QP_SQ_PSN); /* BUG: qp-attr-mask */
}
