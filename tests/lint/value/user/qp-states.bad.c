/* A QP that was just made is in RESET, so its first move needs all its attributes. */
#include <infiniband/verbs.h>

struct ibv_qp *datagram_qp(struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr init = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD};
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT, .port_num = 1};
	struct ibv_qp *qp = ibv_create_qp(pd, &init);

	if (!qp)
		return NULL;
	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX)) /* BUG: qp-attr-mask */
		goto fail;
	attr.qp_state = IBV_QPS_RTR;
	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE))
		goto fail;
	attr.qp_state = IBV_QPS_RTS;
	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE)) /* BUG: qp-attr-mask */
		goto fail;
	attr.qkey = 7;
	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_QKEY))
		goto fail;
	return qp;
fail:
	ibv_destroy_qp(qp);
	return NULL;
}
