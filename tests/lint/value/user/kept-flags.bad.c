/* The flags of a request are chosen at set-up, and it is posted elsewhere. */
#include <infiniband/verbs.h>

struct pinger {
	struct ibv_qp *qp;
	struct ibv_send_wr wr;
	struct ibv_sge sge;
	char payload[512];
};

int pinger_open(struct pinger *p, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr attr = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC};

	attr.cap.max_inline_data = 64;
	p->qp = ibv_create_qp(pd, &attr);
	if (!p->qp)
		return -1;
	p->sge.addr = (uintptr_t)p->payload;
	p->sge.length = sizeof(p->payload);
	p->wr.sg_list = &p->sge;
	p->wr.num_sge = 1;
	p->wr.opcode = IBV_WR_SEND;
	p->wr.send_flags = IBV_SEND_INLINE | IBV_SEND_SIGNALED;
	return 0;
}

int pinger_ping(struct pinger *p)
{
	struct ibv_send_wr *bad;

	return ibv_post_send(p->qp, &p->wr, &bad); /* BUG: inline-size */
}
