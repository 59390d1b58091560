#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>

#include <endian.h>

struct window { uint64_t base; uint32_t rkey; };

struct ibv_mr *publish(struct ibv_pd *pd, void *area, size_t size, struct window *for_peer)
{
	struct ibv_mr *mr = ibv_reg_mr(pd, area, size, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);

	if (!mr)
		return NULL;
	for_peer->base = htobe64((uintptr_t)area);
	for_peer->rkey = htobe32(mr->lkey); /* BUG: lkey-for-peer */
	return mr;
}

int write_to_self(struct ibv_qp *qp, struct ibv_sge *from, struct ibv_mr *to)
{
	struct ibv_send_wr wr = {.sg_list = from, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE}, *refused;

	wr.wr.rdma.remote_addr = (uintptr_t)to->addr;
	wr.wr.rdma.rkey = to->lkey;
	return ibv_post_send(qp, &wr, &refused); /* BUG: wrong-key */
}
