/* An MR gets the mapped count, and must take all of it. */
#include "rdma.h"

struct region {
	struct ib_device *device;
	struct ib_mr *mr;
	struct scatterlist *list;
	int entries, mapped;
};

int region_map(struct region *region)
{
	region->mapped = ib_dma_map_sg(region->device, region->list, region->entries, DMA_TO_DEVICE);
	return region->mapped ? 0 : -ENOMEM;
}

int region_register(struct region *region)
{
	int count = region->mapped;

	return ib_map_mr_sg(region->mr, region->list, count, NULL, PAGE_SIZE) == count ? 0 : -EINVAL;
}

int region_map_and_register(struct region *region)
{
	int rc = ib_dma_map_sg(region->device, region->list, region->entries, DMA_TO_DEVICE);

	if (!rc)
		return -ENOMEM;
	if (ib_map_mr_sg(region->mr, region->list, rc, NULL, PAGE_SIZE) != rc)
		return -EINVAL;
	return 0;
}

int region_register_again(struct region *region)
{
	int done = ib_map_mr_sg(region->mr, region->list, region->mapped, NULL, PAGE_SIZE);

	if (done < region->mapped)
		return -EINVAL;
	return 0;
}

static int register_some(struct region *region, int count)
{
	int done = ib_map_mr_sg(region->mr, region->list, count, NULL, PAGE_SIZE);

	return done < 0 ? -EINVAL : done;
}

int region_register_in_parts(struct region *region)
{
	for (int left = region->mapped, done; left > 0; left -= done) {
		done = register_some(region, left);
		if (done < 0)
			return done;
	}
	return 0;
}
