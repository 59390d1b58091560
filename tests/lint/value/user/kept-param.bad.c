/* Parameters come from a bounded option, and depend on the port space. */
#include <rdma/rdma_cma.h>

int dial_patiently(struct rdma_cm_id *id, unsigned retries)
{
	struct rdma_conn_param param = {0};

	param.retry_count = retries > 15 ? 15 : retries;
	return rdma_connect(id, &param); /* BUG: conn-param-range */
}

int ask_for_address(struct rdma_event_channel *channel, struct rdma_cm_id **id, const char *text)
{
	struct rdma_conn_param param = {.private_data = text};

	if (rdma_create_id(channel, id, NULL, RDMA_PS_UDP))
		return -1;
	param.private_data_len = 200;
	return rdma_connect(*id, &param); /* BUG: conn-param-range */
}
