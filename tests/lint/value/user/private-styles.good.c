/* A reject's reason is read if there is one. */
#include <string.h>
#include <rdma/rdma_cma.h>

struct reason {
	uint32_t code;
};

static int code_of(const void *data)
{
	return (int)((const struct reason *)data)->code;
}

int await_answer(struct rdma_event_channel *channel)
{
	struct rdma_cm_event *event;
	int code = 0;

	if (rdma_get_cm_event(channel, &event))
		return -1;
	if (event->event == RDMA_CM_EVENT_REJECTED) {
		const void *data = event->param.conn.private_data;
		uint8_t length = event->param.conn.private_data_len;

		if (data && length >= sizeof(struct reason))
		code = code_of(data);
	}
	rdma_ack_cm_event(event);
	return code;
}

int copy_reason(struct rdma_cm_event *event, struct reason *out)
{
	if (event->param.conn.private_data_len < sizeof(*out))
		return -1;
	*out = *(const struct reason *)event->param.conn.private_data;
	return 0;
}

int copy_after_printing(struct rdma_cm_event *event, struct reason *out)
{
	if (!event->param.conn.private_data)
		return -1;
	memcpy(out, event->param.conn.private_data, sizeof(*out));
	return 0;
}
