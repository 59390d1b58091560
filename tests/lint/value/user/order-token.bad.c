/* Immediate data is converted at both ends, or at neither. */
#include <arpa/inet.h>
#include <infiniband/verbs.h>

struct slots {
	int busy[64];
};

void tag(struct ibv_send_wr *wr, uint32_t slot)
{
	wr->imm_data = htonl(slot);
}

void untag(struct slots *slots, const struct ibv_wc *wc)
{
	if (wc->status == IBV_WC_SUCCESS && (wc->wc_flags & IBV_WC_WITH_IMM))
		slots->busy[wc->imm_data % 64] = 0; /* BUG: byte-order */
}
