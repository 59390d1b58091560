/* The log line is about a failed completion, not about the earlier post. */
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdio.h>
#include <string.h>
#define COMPLAIN(text) fprintf(stderr, "[%s] %s\n", errno ? strerror(errno) : "-", text)
static int refill(struct ibv_srq *srq, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *bad;
	return ibv_post_srq_recv(srq, wr, &bad);
}
int serve(struct ibv_cq *cq, struct ibv_srq *srq, struct ibv_recv_wr *wr)
{
	struct ibv_wc wc[8];
	for (;;) {
		int n = ibv_poll_cq(cq, 8, wc);
		if (n < 0)
			return -1;
		for (int i = 0; i < n; i++) {
			if (wc[i].status != IBV_WC_SUCCESS) {
				COMPLAIN("a request has failed");
				return -1;
			}
			(void)refill(srq, wr);
		}
	}
}
