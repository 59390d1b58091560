/* The immediate is a token that no receiver reads; the variable is a local thread number, not a LID. */
#include <infiniband/verbs.h>
int answer(struct ibv_qp *qp, int worker_lid)
{
	struct ibv_send_wr *bad, wr = {.opcode = IBV_WR_SEND_WITH_IMM};
	wr.imm_data = worker_lid;
	return ibv_post_send(qp, &wr, &bad);
}
