/* Each round reads the first entry that this poll has filled. */
#include <infiniband/verbs.h>
#include <stdlib.h>
void await(struct ibv_cq *cq, int wanted, struct ibv_wc *out)
{
	int have = 0;
	while (have < wanted) {
		int got = ibv_poll_cq(cq, wanted - have, &out[have]);
		if (got < 0) exit(1);
		if (got != 0) {
			if (out[have].status != IBV_WC_SUCCESS)
				exit(1);
			have += got;
		}
	}
}
