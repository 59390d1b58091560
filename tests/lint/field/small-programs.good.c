/* Habits of working programs that look like faults. */
#include <arpa/inet.h>
#include <rdma/rdma_cma.h>

struct link { struct ibv_cq *cq, *queues[4]; struct ibv_comp_channel *channel; };
struct header { uint16_t source_port, length; };
void unwatch(int descriptor);
uint32_t sum_of(const void *bytes);

int count_devices(void)
{
	int count;
	struct ibv_device **list = ibv_get_device_list(&count);

	if (count == 0) {
		if (list)
			ibv_free_device_list(list);
		return 1;
	}
	ibv_free_device_list(list);
	return 0;
}

void empty_all(struct link *link)
{
	struct ibv_wc wc;

	for (int i = 0; i < 4; i++)
		while (ibv_poll_cq(link->queues[i], 1, &wc) > 0)
			continue;
}

static void unwind(struct link *link)
{
	if (link->cq)
		unwatch(link->channel->fd);
}

int make_channel(struct link *link, struct ibv_context *context)
{
	link->channel = ibv_create_comp_channel(context);
	if (link->channel)
		return 0;
	unwind(link);
	return -1;
}

uint32_t make_header(struct header *header, struct rdma_cm_id *id)
{
	uint32_t sum = sum_of(header);

	header->source_port = rdma_get_src_port(id);
	sum += htons(IPPROTO_TCP + ntohs(header->length));
	return sum;
}

struct ibv_qp *make_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr)
{
	return ibv_create_qp(pd, attr);
}

int resume(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_RTS, .cur_qp_state = IBV_QPS_SQD};

	return ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_CUR_STATE);
}
