/* The key of an MR is kept in a request that another function posts. */
#include <infiniband/verbs.h>

struct slot {
	struct ibv_mr *mr;
	struct ibv_sge sge;
	uint32_t key;
	char bytes[256];
};

int slot_prepare(struct slot *slot, struct ibv_pd *pd)
{
	slot->mr = ibv_reg_mr(pd, slot->bytes, sizeof(slot->bytes), 0);
	if (!slot->mr)
		return -1;
	slot->sge.addr = (uintptr_t)slot->bytes;
	slot->sge.length = sizeof(slot->bytes);
	slot->sge.lkey = slot->mr->lkey;
	slot->key = slot->mr->lkey;
	return 0;
}

int slot_receive(struct slot *slot, struct ibv_qp *qp)
{
	struct ibv_recv_wr wr = {.sg_list = &slot->sge, .num_sge = 1}, *bad;

	return ibv_post_recv(qp, &wr, &bad); /* BUG: mr-access-flags */
}

int slot_fetch(struct slot *slot, struct ibv_qp *qp)
{
	struct ibv_sge sge = {(uintptr_t)slot->bytes, 8, slot->key};
	struct ibv_send_wr wr = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_ATOMIC_FETCH_AND_ADD}, *bad;

	return ibv_post_send(qp, &wr, &bad); /* BUG: mr-access-flags */
}
