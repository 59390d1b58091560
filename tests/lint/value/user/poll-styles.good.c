/* The count is respected in each way of polling. */
#include <infiniband/verbs.h>

void complete(const struct ibv_wc *wc);

int any_result(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n = ibv_poll_cq(cq, 1, &wc);

	if (n > 0)
		complete(&wc);
	return n < 0 ? -1 : 0;
}

int unsigned_count(struct ibv_cq *cq)
{
	struct ibv_wc wc[4];
	int n = ibv_poll_cq(cq, 4, wc);

	if (n < 0)
		return -1;
	for (unsigned i = 0; i < (unsigned)n; i++)
		complete(&wc[i]);
	return 0;
}

int gather(struct ibv_cq *cq, int wanted)
{
	struct ibv_wc wc[16];
	int got = 0;

	while (got < wanted) {
		int n = ibv_poll_cq(cq, 16, wc);

		if (n < 0)
			return -1;
		got += n;
	}
	return 0;
}

int swallow(struct ibv_cq *cq)
{
	struct ibv_wc wc;
	int n;

	while ((n = ibv_poll_cq(cq, 1, &wc)) > 0)
		complete(&wc);
	return n;
}

int from_heap(struct ibv_cq *cq, struct ibv_wc *wc, int room)
{
	int n = ibv_poll_cq(cq, room, wc);

	if (n < 0)
		return -1;
	for (int i = 0; i < n; i++)
		complete(&wc[i]);
	return n;
}

int with_deadline(struct ibv_cq *cq, int limit)
{
	struct ibv_wc wc;
	int n = 0;

	for (int tries = 0; tries < limit && n == 0; tries++)
		n = ibv_poll_cq(cq, 1, &wc);
	if (n <= 0)
		return -1;
	return wc.status;
}
