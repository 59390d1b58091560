/* A send that is waited for asks for its completion. */
#include <infiniband/verbs.h>

struct writer {
	struct ibv_qp *qp;
	struct ibv_cq *sends, *receives;
	unsigned posted, outstanding;
};

int writer_open(struct writer *w, struct ibv_pd *pd)
{
	struct ibv_qp_init_attr attr = {.send_cq = w->sends, .recv_cq = w->receives};

	attr.qp_type = IBV_QPT_RC;
	w->qp = ibv_create_qp(pd, &attr);
	return w->qp ? 0 : -1;
}

static int await(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n;

	do
		n = ibv_poll_cq(cq, 1, &wc);
	while (n == 0);
	return n < 0 || wc.status != IBV_WC_SUCCESS ? -1 : 0;
}

int write_now(struct writer *w, struct ibv_sge *sge)
{
	struct ibv_send_wr wr = {.sg_list = sge, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE}, *bad;

	if (ibv_post_send(w->qp, &wr, &bad))
		return -1;
	return await(w->sends); /* BUG: unsignaled-wait */
}

int ask(struct writer *w, struct ibv_sge *sge)
{
	struct ibv_send_wr wr = {.sg_list = sge, .num_sge = 1, .opcode = IBV_WR_SEND}, *bad;
	struct ibv_recv_wr reply = {.sg_list = sge, .num_sge = 1}, *bad_reply;

	if (ibv_post_recv(w->qp, &reply, &bad_reply) || ibv_post_send(w->qp, &wr, &bad))
		return -1;
	return await(w->receives);
}

int stream(struct writer *w, struct ibv_sge *sge)
{
	struct ibv_send_wr wr = {.sg_list = sge, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE}, *bad;

	if (++w->posted % 16 == 0)
		wr.send_flags = IBV_SEND_SIGNALED;
	if (ibv_post_send(w->qp, &wr, &bad))
		return -1;
	if (++w->outstanding < 64)
		return 0;
	w->outstanding -= 16;
	return await(w->sends);
}
