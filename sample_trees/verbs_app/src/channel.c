#include <stdio.h>

#include "channel.h"

int channel_open(struct channel *channel, struct rdma_cm_id *id)
{
	struct ibv_qp_init_attr attr = {
		.qp_type = IBV_QPT_RC,
		.cap = { QUEUE_DEPTH, QUEUE_DEPTH, .max_send_sge = 1, .max_recv_sge = 1 },
	};

	channel->id = id;
	channel->pd = ibv_alloc_pd(id->verbs);
	if (!channel->pd)
		return -1;
	channel->cq = ibv_create_cq(id->verbs, 2 * QUEUE_DEPTH, channel, NULL, 0);
	if (!channel->cq)
		goto free_pd;
	channel->mr = ibv_reg_mr(channel->pd, channel->message, sizeof(channel->message),
				 IBV_ACCESS_LOCAL_WRITE);
	if (!channel->mr)
		goto free_cq;
	attr.send_cq = channel->cq;
	attr.recv_cq = channel->cq;
	if (rdma_create_qp(id, channel->pd, &attr))
		goto free_mr;
	pthread_mutex_init(&channel->lock, NULL);
	return 0;

free_mr:
	ibv_dereg_mr(channel->mr);
free_cq:
	ibv_destroy_cq(channel->cq);
free_pd:
	ibv_dealloc_pd(channel->pd);
	return -1;
}

static struct ibv_sge message_span(struct channel *channel, size_t length)
{
	return (struct ibv_sge){ (uintptr_t)channel->message, length, channel->mr->lkey };
}

int channel_expect(struct channel *channel)
{
	struct ibv_sge span = message_span(channel, MESSAGE_SIZE);
	struct ibv_recv_wr wr = { .sg_list = &span, .num_sge = 1 }, *refused;
	int error;

	pthread_mutex_lock(&channel->lock);
	error = ibv_post_recv(channel->id->qp, &wr, &refused);
	pthread_mutex_unlock(&channel->lock);
	return error ? -1 : 0;
}

int channel_send(struct channel *channel, size_t length)
{
	struct ibv_sge span = message_span(channel, length < MESSAGE_SIZE ? length : MESSAGE_SIZE);
	struct ibv_send_wr *refused, wr = {
		.opcode = IBV_WR_SEND,
		.send_flags = IBV_SEND_SIGNALED,
		.sg_list = &span,
		.num_sge = 1,
	};
	int error;

	pthread_mutex_lock(&channel->lock);
	error = ibv_post_send(channel->id->qp, &wr, &refused);
	pthread_mutex_unlock(&channel->lock);
	if (error < 0) /* BUG: error-convention */
		return -1;
	return channel_wait(channel);
}

int channel_wait(struct channel *channel)
{
	struct ibv_wc wc;
	int count;

	pthread_mutex_lock(&channel->lock);
	do
		count = ibv_poll_cq(channel->cq, 1, &wc);
	while (count == 0);
	pthread_mutex_unlock(&channel->lock);
	if (count < 0)
		return -1;
	if (wc.status != IBV_WC_SUCCESS) {
		fprintf(stderr, "request failed: %s\n", ibv_wc_status_str(wc.status));
		return -1;
	}
	return 0;
}

void channel_close(struct channel *channel)
{
	rdma_destroy_qp(channel->id);
	ibv_dereg_mr(channel->mr);
	ibv_destroy_cq(channel->cq);
	ibv_dealloc_pd(channel->pd);
	pthread_mutex_destroy(&channel->lock);
}
