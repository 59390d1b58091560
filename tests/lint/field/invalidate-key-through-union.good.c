/* With SEND_WITH_INV this union holds invalidate_rkey, in host order; htobe32 would break it. */
#include <infiniband/verbs.h>
void ask_invalidate(struct ibv_send_wr *wr, const struct ibv_mr *mr)
{
	wr->opcode = IBV_WR_SEND_WITH_INV;
	wr->imm_data = mr->rkey;
}
