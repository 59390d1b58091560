/* A datagram QP receives the messages that it sends, behind a routing header. */
#include <infiniband/verbs.h>

struct beacon {
	uint64_t node, sequence;
	char name[48];
};

struct station {
	struct ibv_qp *qp;
	struct ibv_ah *ah;
	uint32_t lkey;
	struct beacon out;
	char in[256];
};

int station_open(struct station *s, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr attr = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD};

	s->qp = ibv_create_qp(pd, &attr);
	return s->qp ? 0 : -1;
}

int station_send(struct station *s)
{
	struct ibv_sge sge = {(uintptr_t)&s->out, sizeof(s->out), s->lkey};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_SEND}, *bad;

	wr.wr.ud.ah = s->ah;
	return ibv_post_send(s->qp, &wr, &bad);
}

int station_listen(struct station *s)
{
	struct ibv_sge sge[] = {{(uintptr_t)s->in, sizeof(struct beacon), s->lkey}};
	struct ibv_recv_wr wr = {.sg_list = sge, .num_sge = sizeof(sge) / sizeof(sge[0])}, *bad;

	return ibv_post_recv(s->qp, &wr, &bad); /* BUG: ud-grh-space */
}
