/* Memory that the device writes is registered for that. */
#include <infiniband/verbs.h>

struct link {
	struct ibv_qp *qp;
	struct ibv_mr *inbox, *outbox;
	char in[512], out[512];
};

int link_pin(struct link *l, struct ibv_pd *pd)
{
	l->outbox = ibv_reg_mr(pd, l->out, sizeof(l->out), 0);
	if (!l->outbox)
		return -1;
	l->inbox = ibv_reg_mr(pd, l->in, sizeof(l->in), IBV_ACCESS_LOCAL_WRITE);
	if (!l->inbox) {
		ibv_dereg_mr(l->outbox);
		return -1;
	}
	return 0;
}

int link_receive(struct link *l)
{
	struct ibv_sge sge = {(uintptr_t)l->in, sizeof(l->in), l->inbox->lkey};
	struct ibv_recv_wr wr = {.sg_list = &sge, .num_sge = 1}, *bad;

	return ibv_post_recv(l->qp, &wr, &bad);
}

int link_send(struct link *l)
{
	struct ibv_sge sge = {(uintptr_t)l->out, sizeof(l->out), l->outbox->lkey};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_SEND}, *bad;

	return ibv_post_send(l->qp, &wr, &bad);
}
