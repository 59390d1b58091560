/* A handler uses the members of a completion once it has succeeded. */
#include "rdma.h"

struct context {
	struct ib_cqe cqe;
	u32 length, sends;
};

static void take(struct context *context, const struct ib_wc *wc)
{
	context->length = wc->byte_len;
}

static void on_receive(struct ib_cq *cq, struct ib_wc *wc)
{
	struct context *context = (struct context *)wc->wr_cqe;

	printk("opcode %d, %u bytes\n", wc->opcode, wc->byte_len);
	take(context, wc); /* BUG: wc-fields-on-error */
	if (wc->status != IB_WC_SUCCESS)
		return;
}

static void on_send(struct ib_cq *cq, struct ib_wc *wc)
{
	struct context *context = (struct context *)wc->wr_cqe;

	if (wc->status == IB_WC_WR_FLUSH_ERR)
		return;
	if (wc->opcode == IB_WC_SEND) /* BUG: wc-fields-on-error */
		context->sends++;
}

void prepare(struct context *receive, struct context *send)
{
	receive->cqe.done = on_receive;
	send->cqe.done = on_send;
}

void poll(struct ib_cq *cq, struct context *context)
{
	struct ib_wc wc[4];
	int count = ib_poll_cq(cq, 4, wc);

	for (int i = 0; i < count; i++)
		if (wc[i].status == IB_WC_SUCCESS)
			take(context, &wc[i]);
}
