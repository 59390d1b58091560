/* What the peer sends is covered by its length, and bounded. */
#include "rdma.h"

struct header {
	__le16 kind, slot;
	__le32 length;
};

struct receive {
	struct ib_cqe cqe;
	struct ib_device *device;
	u64 address;
	void *buffer;
	u32 slots[64], *requests, depth;
	char payload[256];
};

static void on_header(struct ib_cq *cq, struct ib_wc *wc)
{
	struct receive *receive = (struct receive *)wc->wr_cqe;
	const struct header *header = receive->buffer;

	if (wc->status != IB_WC_SUCCESS)
		return;
	ib_dma_sync_single_for_cpu(receive->device, receive->address, 512, DMA_FROM_DEVICE);
	if (wc->byte_len < sizeof(*header))
		return;
	receive->slots[0] = le16_to_cpu(header->kind);
}

static void on_payload(struct ib_cq *cq, struct ib_wc *wc)
{
	struct receive *receive = (struct receive *)wc->wr_cqe;
	const struct header *header = receive->buffer;
	u32 length;

	if (wc->status != IB_WC_SUCCESS || wc->byte_len < sizeof(*header))
		return;
	ib_dma_sync_single_for_cpu(receive->device, receive->address, 512, DMA_FROM_DEVICE);
	length = le32_to_cpu(header->length);
	if (length > sizeof(receive->payload))
		return;
	memcpy(receive->payload, header + 1, length);
}

static void on_immediate(struct ib_cq *cq, struct ib_wc *wc)
{
	struct receive *receive = (struct receive *)wc->wr_cqe;
	u32 id;

	if (wc->status != IB_WC_SUCCESS)
		return;
	id = be32_to_cpu(wc->ex.imm_data);
	if (id >= receive->depth)
		return;
	receive->requests[id] = 0;
}

static void on_short(struct ib_cq *cq, struct ib_wc *wc)
{
	struct receive *receive = (struct receive *)wc->wr_cqe;

	if (wc->status != IB_WC_SUCCESS)
		return;
	if (wc->byte_len < sizeof(struct header))
		return;
	memcpy(receive->payload, receive->buffer, wc->byte_len - sizeof(struct header));
}

void prepare(struct receive *receives)
{
	receives[0].cqe.done = on_header;
	receives[1].cqe.done = on_payload;
	receives[2].cqe.done = on_immediate;
	receives[3].cqe.done = on_short;
}

int on_request(struct receive *receive, const struct rdma_conn_param *param)
{
	const struct header *header = param->private_data;

	if (param->private_data_len < sizeof(*header))
		return -EINVAL;
	receive->depth = le32_to_cpu(header->length);
	return 0;
}
