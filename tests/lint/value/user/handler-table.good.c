/* Completions are dispatched through a function pointer. */
#include <infiniband/verbs.h>

struct engine {
	struct ibv_cq *cq;
	void (*on_completion)(struct engine *engine, const struct ibv_wc *wc);
	unsigned long received, failed;
};

static void count(struct engine *engine, const struct ibv_wc *wc)
{
	if (wc->status != IBV_WC_SUCCESS) {
		engine->failed++;
		return;
	}
	if (wc->opcode == IBV_WC_RECV)
	engine->received += wc->byte_len;
}

void engine_init(struct engine *engine, struct ibv_cq *cq)
{
	engine->cq = cq;
	engine->on_completion = count;
}

int engine_step(struct engine *engine)
{
	struct ibv_wc done[8];
	int n = ibv_poll_cq(engine->cq, 8, done);

	if (n < 0)
		return -1;
	for (int i = 0; i < n; i++) {
		const struct ibv_wc *wc = &done[i];

		engine->on_completion(engine, wc);
	}
	return n;
}
