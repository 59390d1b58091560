/* Connection parameters fit their fields. */
#include <string.h>
#include <rdma/rdma_cma.h>

struct greeting {
	char text[100];
};

static void fill(struct rdma_conn_param *param, int retries)
{
	memset(param, 0, sizeof(*param));
	param->responder_resources = RDMA_MAX_RESP_RES;
	param->initiator_depth = RDMA_MAX_INIT_DEPTH;
	param->retry_count = (uint8_t)retries;
	param->rnr_retry_count = 7;
}

int dial(struct rdma_cm_id *id)
{
	struct rdma_conn_param param;

	fill(&param, 7);
	return rdma_connect(id, &param);
}

int greet(struct rdma_cm_id *id, const struct greeting *greeting)
{
	struct rdma_conn_param param = {.private_data = greeting, .retry_count = 3};

	param.private_data_len = 56;
	return rdma_connect(id, &param);
}

int answer(struct rdma_cm_id *id, const struct greeting *greeting)
{
	struct rdma_conn_param param = {.private_data = greeting, .private_data_len = sizeof(*greeting)};

	return rdma_accept(id, &param);
}

int answer_plainly(struct rdma_cm_id *id)
{
	return rdma_accept(id, NULL);
}
