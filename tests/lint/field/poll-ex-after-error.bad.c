#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>

void fail_request(void *request);

int reap(struct ibv_cq_ex *cq)
{
	struct ibv_poll_cq_attr how = {0};
	int status = ibv_start_poll(cq, &how);

	if (status == ENOENT)
		return 0;
	if (status) {
		fail_request((void *)(uintptr_t)cq->wr_id); /* BUG: poll-sequence */
		return -status;
	}
	if (cq->status != IBV_WC_SUCCESS)
		fail_request((void *)(uintptr_t)cq->wr_id);
	ibv_end_poll(cq);
	return 1;
}
