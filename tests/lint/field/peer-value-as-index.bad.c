#include <arpa/inet.h>
#include <infiniband/verbs.h>
struct ibv_qp *peers[16];
int sender(struct ibv_cq *cq, struct ibv_qp **from)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);
	if (n <= 0)
		return n;
	if (wc.status != IBV_WC_SUCCESS || !(wc.wc_flags & IBV_WC_WITH_IMM))
		return -1;
	*from = peers[ntohl(wc.imm_data)]; /* BUG: peer-input-unbounded */
	return 1;
}
