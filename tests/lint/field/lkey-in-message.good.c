/* One struct describes local and remote buffers, so its key is either. */
#include <infiniband/verbs.h>

struct span { uint64_t address; uint32_t key; };
struct statistics { uint32_t last_key; };

void describe(struct span *span, struct ibv_mr *mr, struct statistics *statistics)
{
	span->key = mr->lkey;
	statistics->last_key = mr->lkey;
}

int write_to_peer(struct ibv_qp *qp, const struct span *from, const struct span *to)
{
	struct ibv_sge piece = {from->address, 8, from->key};
	struct ibv_send_wr wr = {.sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE}, *refused;

	wr.wr.rdma.rkey = to->key;
	return ibv_post_send(qp, &wr, &refused);
}
