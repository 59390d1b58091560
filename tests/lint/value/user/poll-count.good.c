/* Only the entries that were returned are read, and an error ends the wait. */
#include <infiniband/verbs.h>

enum { BATCH = 8 };

void complete(uint64_t id, int status);

int spin(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n;

	do
		n = ibv_poll_cq(cq, 1, &wc);
	while (n == 0);
	if (n < 0)
		return -1;
	return wc.status;
}

int await(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n;

	while ((n = ibv_poll_cq(cq, 1, &wc)) == 0)
		;
	if (n != 1)
		return -1;
	return wc.status;
}

int batch(struct ibv_cq *cq)
{
	struct ibv_wc wc[BATCH];
	int n = ibv_poll_cq(cq, BATCH, wc);

	if (n <= 0)
		return n;
	for (int i = 0; i < n; i++)
		complete(wc[i].wr_id, wc[i].status);
	return n;
}

int one_too_many(struct ibv_cq *cq)
{
	struct ibv_wc wc[BATCH];
	int n = ibv_poll_cq(cq, BATCH, wc);

	if (n < 0)
		return -1;
	for (int i = n - 1; i >= 0; i--)
		complete(wc[i].wr_id, wc[i].status);
	return 0;
}

int small_array(struct ibv_cq *cq)
{
	struct ibv_wc wc[4];
	int n = ibv_poll_cq(cq, 4, wc);

	for (int i = 0; i < n; i++)
		complete(wc[i].wr_id, wc[i].status);
	return n;
}

int peek(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);

	if (n <= 0)
		return n;
	complete(wc.wr_id, wc.status);
	return 1;
}

int drain(struct ibv_cq *cq)
{
	struct ibv_wc wc[BATCH];
	int n;

	while ((n = ibv_poll_cq(cq, BATCH, wc)) > 0)
		for (struct ibv_wc *at = wc; at < wc + n; at++)
			complete(at->wr_id, at->status);
	return n < 0 ? -1 : 0;
}
