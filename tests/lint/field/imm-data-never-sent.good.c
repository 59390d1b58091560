/* A plain RDMA write carries no immediate data, so the constant goes nowhere. */
#include <infiniband/verbs.h>
int put(struct ibv_qp *qp, struct ibv_sge *sge, uint64_t to, uint32_t key)
{
	struct ibv_send_wr *bad, wr = {.sg_list = sge, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE, .imm_data = 777,
				       .wr.rdma = {.remote_addr = to, .rkey = key}};
	return ibv_post_send(qp, &wr, &bad);
}
