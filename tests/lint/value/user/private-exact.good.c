/* The transport pads private data, so its length is a least value. */
#include <rdma/rdma_cma.h>

struct hello {
	uint32_t depth;
};

int depth_of(const struct rdma_cm_event *event)
{
	if (event->param.conn.private_data_len < sizeof(struct hello))
		return -1;
	return (int)((const struct hello *)event->param.conn.private_data)->depth;
}
