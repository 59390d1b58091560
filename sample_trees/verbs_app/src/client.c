/* Sends one message and prints the answer. */
#include <stdio.h>

#include "channel.h"

static int resolve(struct rdma_cm_id *id, const char *host)
{
	struct rdma_addrinfo *address;
	int error;

	if (rdma_getaddrinfo(host, ECHO_PORT, NULL, &address))
		return -1;
	error = rdma_resolve_addr(id, NULL, address->ai_dst_addr, TIMEOUT_MS);
	rdma_freeaddrinfo(address);
	if (error || await_event(id->channel, RDMA_CM_EVENT_ADDR_RESOLVED, NULL) ||
	    rdma_resolve_route(id, TIMEOUT_MS))
		return -1;
	return await_event(id->channel, RDMA_CM_EVENT_ROUTE_RESOLVED, NULL);
}

static int talk(struct rdma_cm_id *id, const char *text)
{
	struct rdma_conn_param param = { .retry_count = 7, .rnr_retry_count = 7 };
	struct channel channel;
	int failed;

	if (channel_open(&channel, id))
		return -1;
	snprintf(channel.message, sizeof(channel.message), "%s", text);
	failed = channel_expect(&channel) || rdma_connect(id, &param) ||
		 await_event(id->channel, RDMA_CM_EVENT_ESTABLISHED, NULL) ||
		 channel_send(&channel, MESSAGE_SIZE) || channel_wait(&channel);
	if (!failed)
		printf("%.*s\n", MESSAGE_SIZE, channel.message);
	rdma_disconnect(id);
	channel_close(&channel);
	return failed;
}

int main(int argc, char **argv)
{
	struct rdma_event_channel *events;
	struct rdma_cm_id *id;
	int failed = 1;

	if (argc != 3 || !(events = rdma_create_event_channel()))
		return 2;
	if (!rdma_create_id(events, &id, NULL, RDMA_PS_TCP)) {
		failed = resolve(id, argv[1]) || talk(id, argv[2]);
		rdma_destroy_id(id);
	}
	rdma_destroy_event_channel(events);
	return failed;
}
