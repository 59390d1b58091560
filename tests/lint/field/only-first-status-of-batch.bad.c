#include <infiniband/verbs.h>
int await(struct ibv_cq *cq, int wanted, struct ibv_wc *out)
{
	for (int have = 0, got; have < wanted; have += got) {
		got = ibv_poll_cq(cq, wanted - have, out + have);
		if (got < 0)
			return -1;
		if (got > 0 && out[have].status != IBV_WC_SUCCESS) /* BUG: poll-cq-result */
			return -1;
	}
	return 0;
}
