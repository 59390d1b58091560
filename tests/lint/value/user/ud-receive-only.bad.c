/* A datagram QP that only receives has room for the header before the message. */
#include <infiniband/verbs.h>

struct sample {
	uint64_t time;
	double values[15];
};

struct slot {
	struct sample sample;
};

struct sink {
	struct ibv_qp *qp;
	uint32_t lkey;
	struct slot slots[8];
};

int sink_open(struct sink *s, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr attr = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD};

	s->qp = ibv_create_qp(pd, &attr);
	return s->qp ? 0 : -1;
}

int sink_post(struct sink *s, int index)
{
	struct ibv_sge sge = {(uintptr_t)&s->slots[index], sizeof(struct slot), s->lkey};
	struct ibv_recv_wr wr = {.sg_list = &sge, .num_sge = 1}, *bad;

	return ibv_post_recv(s->qp, &wr, &bad); /* BUG: ud-grh-space */
}
