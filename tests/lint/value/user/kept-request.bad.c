/* A request that lives in an allocated object is set up apart from its posting. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct sender {
	struct ibv_qp *qp;
	struct ibv_send_wr wr;
	struct ibv_sge sge;
};

static void aim(struct sender *s, struct ibv_mr *mr)
{
	s->sge.addr = (uintptr_t)mr->addr;
	s->sge.length = 64;
	s->sge.lkey = mr->lkey;
	s->wr.sg_list = &s->sge;
	s->wr.num_sge = 1;
	s->wr.opcode = IBV_WR_SEND;
	s->wr.send_flags = IBV_SEND_SIGNALED;
}

int send_once(struct ibv_qp *qp, struct ibv_mr *mr)
{
	struct sender *s = malloc(sizeof(*s));
	struct ibv_send_wr *bad;
	int rc;

	if (!s)
		return -1;
	s->qp = qp;
	aim(s, mr);
	rc = ibv_post_send(s->qp, &s->wr, &bad); /* BUG: uninit-request */
	free(s);
	return rc;
}

int to_ready(struct ibv_qp *qp, uint16_t lid, const union ibv_gid *gid)
{
	struct ibv_qp_attr attr;

	attr.qp_state = IBV_QPS_RTR;
	attr.path_mtu = IBV_MTU_1024;
	attr.dest_qp_num = 1;
	attr.rq_psn = 0;
	attr.max_dest_rd_atomic = 1;
	attr.min_rnr_timer = 12;
	attr.ah_attr.dlid = lid;
	attr.ah_attr.sl = attr.ah_attr.src_path_bits = attr.ah_attr.static_rate = 0;
	attr.ah_attr.port_num = 1;
	attr.ah_attr.is_global = gid != NULL;
	if (gid) {
		attr.ah_attr.grh.dgid = *gid;
		attr.ah_attr.grh.sgid_index = 0;
		attr.ah_attr.grh.hop_limit = 1;
	}
	return ibv_modify_qp(qp, &attr, /* BUG: uninit-request */
			     IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				     IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
}

int receive_many(struct ibv_qp *qp, struct ibv_sge *sge)
{
	struct ibv_recv_wr wr[4], *bad;

	for (int i = 0; i < 4; i++) {
		wr[i].wr_id = (uint64_t)i;
		wr[i].sg_list = &sge[i];
		wr[i].num_sge = 1;
		wr[i].next = &wr[i + 1];
	}
	wr[3].next = NULL;
	return ibv_post_recv(qp, wr, &bad);
}
