/* The sending program stores the value unconverted too, which rules.md allows. */
#include <infiniband/verbs.h>
int hear(struct ibv_cq *cq, uint64_t high, uint64_t *ticket)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);
	if (n <= 0)
		return n;
	if (wc.status != IBV_WC_SUCCESS || !(wc.wc_flags & IBV_WC_WITH_IMM))
		return -1;
	*ticket = high + wc.imm_data;
	return 1;
}
