/* Answers each client with its own message. */
#include "channel.h"

static int listen_on(struct rdma_cm_id *id)
{
	struct rdma_addrinfo hints = { .ai_flags = RAI_PASSIVE }, *address;
	int error;

	if (rdma_getaddrinfo(NULL, ECHO_PORT, &hints, &address))
		return -1;
	error = rdma_bind_addr(id, address->ai_src_addr);
	rdma_freeaddrinfo(address);
	return error ? error : rdma_listen(id, 1);
}

static void talk(struct rdma_cm_id *id)
{
	struct channel channel;

	if (channel_open(&channel, id)) {
		rdma_reject(id, NULL, 0);
		return;
	}
	if (!channel_expect(&channel) && !rdma_accept(id, NULL) &&
	    !await_event(id->channel, RDMA_CM_EVENT_ESTABLISHED, NULL) && !channel_wait(&channel))
		channel_send(&channel, MESSAGE_SIZE);
	rdma_disconnect(id);
	channel_close(&channel);
}

int main(void)
{
	struct rdma_event_channel *events = rdma_create_event_channel();
	struct rdma_cm_id *listener, *client;

	if (!events)
		return 2;
	if (!rdma_create_id(events, &listener, NULL, RDMA_PS_TCP)) {
		if (!listen_on(listener)) {
			while (!await_event(events, RDMA_CM_EVENT_CONNECT_REQUEST, &client)) {
				talk(client);
				rdma_destroy_id(client);
			}
		}
		rdma_destroy_id(listener);
	}
	rdma_destroy_event_channel(events);
	return 1;
}
