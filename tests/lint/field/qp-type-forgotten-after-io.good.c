/* The QP's type and the branch that picks the mask come from the same member. */
#include <infiniband/verbs.h>
#include <stdlib.h>
struct link { int kind; struct ibv_pd *pd; struct ibv_cq *cq; struct ibv_qp *qp; unsigned peer; };
void swap_addresses(void *buffer, int size); /* elsewhere: talks over TCP */

static void make_qp(struct link *l)
{
	struct ibv_qp_init_attr init = {.send_cq = l->cq, .recv_cq = l->cq, .qp_type = l->kind};
	l->qp = ibv_create_qp(l->pd, &init);
	if (!l->qp)
		exit(1);
}

static void make_ready(struct link *l)
{
	struct ibv_qp_attr a = {.qp_state = IBV_QPS_RTR, .dest_qp_num = l->peer};
	if (l->kind == IBV_QPT_UD) {
		if (ibv_modify_qp(l->qp, &a, IBV_QP_STATE))
			exit(1);
	} else if (l->kind == IBV_QPT_RC) {
		if (ibv_modify_qp(l->qp, &a, IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				  IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER))
			exit(1);
	}
}

void run_reliable(struct link *l)
{
	l->kind = IBV_QPT_RC;
	make_qp(l);
	swap_addresses(&l->peer, sizeof(l->peer));
	make_ready(l);
}
