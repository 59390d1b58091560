/* One reliable connection that carries one message at a time. */
#ifndef CHANNEL_H
#define CHANNEL_H

#include <pthread.h>
#include <rdma/rdma_cma.h>

#define ECHO_PORT "7471"

enum { MESSAGE_SIZE = 256, QUEUE_DEPTH = 4, TIMEOUT_MS = 2000 };

struct channel {
	struct rdma_cm_id *id;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_mr *mr;
	pthread_mutex_t lock; /* for posting and polling */
	char message[MESSAGE_SIZE];
};

/* Each returns 0 or -1. */
int channel_open(struct channel *channel, struct rdma_cm_id *id);
int channel_expect(struct channel *channel);
int channel_send(struct channel *channel, size_t length);
int channel_wait(struct channel *channel);
void channel_close(struct channel *channel);

/* Waits for the next event, which must be `wanted`; `id` may be NULL. */
int await_event(struct rdma_event_channel *events, enum rdma_cm_event_type wanted,
		struct rdma_cm_id **id);

#endif
