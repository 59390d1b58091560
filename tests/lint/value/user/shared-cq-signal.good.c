/* One CQ serves both queues, and only sends are posted. */
#include <string.h>
#include <infiniband/verbs.h>

struct writer {
	struct ibv_qp *qp;
	struct ibv_cq *cq;
};

int writer_open(struct writer *w, struct ibv_pd *pd)
{
	struct ibv_qp_init_attr attr = {.send_cq = w->cq, .recv_cq = w->cq, .qp_type = IBV_QPT_RC};

	attr.sq_sig_all = 1;
	w->qp = ibv_create_qp(pd, &attr);
	return w->qp ? 0 : -1;
}

int writer_put(struct writer *w, struct ibv_sge *sge)
{
	struct ibv_send_wr wr, *bad;
	struct ibv_wc wc;
	int n;

	memset(&wr, 0, sizeof(wr));
	wr.sg_list = sge;
	wr.num_sge = 1;
	wr.opcode = IBV_WR_RDMA_WRITE;
	if (ibv_post_send(w->qp, &wr, &bad))
		return -1;
	while ((n = ibv_poll_cq(w->cq, 1, &wc)) == 0)
		;
	return n < 0 || wc.status ? -1 : 0;
}
