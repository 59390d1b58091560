/* A mapping is tested before it is used. */
#include "rdma.h"

struct message {
	struct ib_device *device;
	struct ib_qp *qp;
	struct ib_sge sge;
	struct scatterlist *list;
	int mapped;
	char bytes[64];
};

static inline u64 address_of(const struct message *m)
{
	return m->sge.addr;
}

int message_send(struct message *m)
{
	struct ib_send_wr wr = {&m->sge};

	m->sge.addr = ib_dma_map_single(m->device, m->bytes, 64, DMA_TO_DEVICE); /* BUG: dma-map-unchecked */
	return ib_post_send(m->qp, &wr, NULL);
}

static int map_list(struct message *m, int entries)
{
	return ib_dma_map_sg(m->device, m->list, entries, DMA_TO_DEVICE);
}

int message_map(struct message *m, int entries)
{
	m->mapped = map_list(m, entries); /* BUG: dma-map-unchecked */
	if (m->mapped < 0)
		return -ENOMEM;
	return 0;
}
