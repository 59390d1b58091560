/* Private data is read once it is known to be there. */
#include <string.h>
#include <rdma/rdma_cma.h>

struct hello {
	uint32_t version, depth;
};

struct peer {
	struct hello hello;
	char raw[256];
};

int on_request(struct peer *p, struct rdma_cm_event *event)
{
	const struct hello *hello = event->param.conn.private_data;

	if (event->param.conn.private_data_len < sizeof(*hello))
		return -1;
	p->hello.depth = hello->depth;
	return 0;
}

static void remember(struct peer *p, const struct rdma_conn_param *param)
{
	if (param->private_data)
	memcpy(&p->hello, param->private_data, sizeof(p->hello));
}

int await_established(struct peer *p, struct rdma_event_channel *channel)
{
	struct rdma_cm_event *event;

	if (rdma_get_cm_event(channel, &event))
		return -1;
	if (event->event == RDMA_CM_EVENT_ESTABLISHED)
		remember(p, &event->param.conn);
	return rdma_ack_cm_event(event);
}

void keep_all(struct peer *p, const struct rdma_cm_event *event)
{
	memcpy(p->raw, event->param.conn.private_data, event->param.conn.private_data_len);
}
