/* A failed completion is told apart in many ways. */
#include <stdio.h>
#include <infiniband/verbs.h>

struct request {
	int is_receive, error;
	uint32_t length;
};

void finish(struct request *request);

static int wait_for(struct ibv_cq *cq, struct ibv_wc *wc)
{
	int n;

	do
		n = ibv_poll_cq(cq, 1, wc);
	while (n == 0);
	return n < 0 ? -1 : 0;
}

long receive_length(struct ibv_cq *cq)
{
	struct ibv_wc wc;

	if (wait_for(cq, &wc))
		return -1;
	return wc.byte_len; /* BUG: wc-invalid-field */
}

int warn_and_go_on(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	struct request *request;
	int n = ibv_poll_cq(cq, 1, &wc);

	if (n < 1)
		return n;
	request = (struct request *)(uintptr_t)wc.wr_id;
	if (wc.status != IBV_WC_SUCCESS) {
		fprintf(stderr, "%s failed: %s\n", wc.opcode == IBV_WC_RECV ? "receive" : "send",
			ibv_wc_status_str(wc.status));
		request->error = 1;
	}
	request->length = wc.byte_len; /* BUG: wc-invalid-field */
	finish(request);
	return 1;
}

int by_flag(struct ibv_cq *cq, struct request *request)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc), is_good;

	if (n != 1)
		return -1;
	is_good = wc.status == IBV_WC_SUCCESS;
	request->error = !is_good;
	request->length = is_good ? wc.byte_len : 0;
	return 0;
}
