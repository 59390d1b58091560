/* An unmapping repeats the size, direction and count of its mapping. */
#include "rdma.h"

struct request {
	struct ib_device *device;
	struct scatterlist *list;
	int entries, mapped;
	u64 command_address, reply_address;
	char command[64], reply[16];
};

int request_map(struct request *r)
{
	u64 address = ib_dma_map_single(r->device, r->command, sizeof(r->command), DMA_TO_DEVICE);

	if (ib_dma_mapping_error(r->device, address))
		return -ENOMEM;
	r->command_address = address;
	r->reply_address = ib_dma_map_single(r->device, r->reply, sizeof(r->reply), DMA_FROM_DEVICE);
	if (ib_dma_mapping_error(r->device, r->reply_address)) {
		ib_dma_unmap_single(r->device, address, sizeof(r->reply), DMA_TO_DEVICE); /* BUG: dma-unmap-mismatch */
		return -ENOMEM;
	}
	return 0;
}

void request_unmap(struct request *r)
{
	ib_dma_unmap_single(r->device, r->command_address, sizeof(r->command), DMA_TO_DEVICE);
	ib_dma_unmap_single(r->device, r->reply_address, sizeof(r->reply), DMA_TO_DEVICE); /* BUG: dma-unmap-mismatch */
}

int request_map_data(struct request *r)
{
	r->mapped = ib_dma_map_sg(r->device, r->list, r->entries, DMA_TO_DEVICE);
	return r->mapped ? 0 : -ENOMEM;
}

void request_unmap_data(struct request *r)
{
	ib_dma_unmap_sg(r->device, r->list, r->mapped, DMA_TO_DEVICE); /* BUG: dma-unmap-mismatch */
}
