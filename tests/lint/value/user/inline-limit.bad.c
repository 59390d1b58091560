/* Inline sends stay within what the QP was made for. */
#include <infiniband/verbs.h>

struct channel {
	struct ibv_qp *qp;
	uint32_t lkey, room;
};

int channel_open(struct channel *c, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr attr = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC};

	attr.sq_sig_all = 1;
	attr.cap.max_send_wr = 16;
	attr.cap.max_inline_data = 64;
	c->qp = ibv_create_qp(pd, &attr);
	c->room = attr.cap.max_inline_data;
	return c->qp ? 0 : -1;
}

static int post(struct channel *c, enum ibv_wr_opcode opcode, void *data, uint32_t size, int flags)
{
	struct ibv_sge sge = {(uintptr_t)data, size, c->lkey};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = opcode}, *bad;

	wr.send_flags = (unsigned)flags;
	return ibv_post_send(c->qp, &wr, &bad);
}

int send_header(struct channel *c, void *header)
{
	return post(c, IBV_WR_SEND, header, 128, IBV_SEND_INLINE); /* BUG: inline-size */
}

int send_any(struct channel *c, void *data, uint32_t size)
{
	struct ibv_sge sge = {(uintptr_t)data, size, c->lkey};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_SEND}, *bad;

	if (size <= 256)
		wr.send_flags |= IBV_SEND_INLINE;
	return ibv_post_send(c->qp, &wr, &bad); /* BUG: inline-size */
}

int fetch(struct channel *c, void *data)
{
	struct ibv_sge sge = {(uintptr_t)data, 8, c->lkey};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_RDMA_READ}, *bad;

	wr.send_flags = IBV_SEND_INLINE;
	return ibv_post_send(c->qp, &wr, &bad); /* BUG: inline-size */
}

int send_small(struct channel *c, void *data, uint32_t size)
{
	return post(c, IBV_WR_SEND, data, size, size <= 64 ? IBV_SEND_INLINE : 0);
}
