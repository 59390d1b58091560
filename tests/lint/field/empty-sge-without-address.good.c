/* An inline piece of length 0 has no address to read. */
#include <infiniband/verbs.h>
int knock(struct ibv_qp *qp)
{
	struct ibv_sge piece;
	struct ibv_send_wr *bad, wr = {.sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_SEND, .send_flags = IBV_SEND_INLINE};
	piece.length = 0;
	return ibv_post_send(qp, &wr, &bad);
}
