#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <infiniband/verbs.h>

int prepare(void), is_over;
const char *describe(int code);
void check(int condition);

/* One late acknowledgement is one cause, shown at the exit that is likeliest to be taken. */
int wait_once(struct ibv_comp_channel *channel, struct ibv_wc *wc)
{
	struct ibv_cq *cq;
	void *context;

	if (ibv_get_cq_event(channel, &cq, &context))
		return -1;
	if (ibv_req_notify_cq(cq, 0))
		return -1;
	if (ibv_poll_cq(cq, 1, wc) != 1)
		return -1;
	if (wc->status)
		return -1;
	ibv_ack_cq_events(cq, 1);
	return 0;
}

/* The exits on either side of a right one are two slips. */
struct ibv_pd *two_slips(struct ibv_context *context)
{
	struct ibv_pd *pd = ibv_alloc_pd(context);

	if (!pd)
		return NULL;
	if (prepare())
		return NULL;
	if (prepare())
		return NULL;
	if (prepare()) {
		ibv_dealloc_pd(pd);
		return NULL;
	}
	if (prepare())
		return NULL;
	return pd;
}

struct pair { struct ibv_pd *pd; struct ibv_cq *cq; };

/* It never unwinds, which is one cause for all that it makes. */
struct pair *pair_new(struct ibv_context *context)
{
	struct pair *pair = malloc(sizeof *pair);

	if (!pair || !(pair->pd = ibv_alloc_pd(context)))
		return NULL;
	if (!(pair->cq = ibv_create_cq(context, 1, NULL, NULL, 0)))
		return NULL;
	if (prepare())
		return NULL;
	return pair;
}

void expects_failure(struct ibv_context *context)
{
	struct ibv_pd *pd = ibv_alloc_pd(context);

	check(!pd);
}

static int count_once(void)
{
	int count = 0;

	return ibv_get_device_list(&count) ? count : 0;
}

static int count_often(void)
{
	int count = 0;

	return ibv_get_device_list(&count) ? count : 0;
}

void rarely_failing(struct ibv_cq *cq, struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	ibv_req_notify_cq(cq, 0);
	ibv_post_recv(qp, wr, &wr);
}

int errno_is_cleared(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	errno = 0;
	if (ibv_post_recv(qp, wr, &wr) && errno != EINTR)
		return -1;
	return 0;
}

int errno_is_stale(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	if (ibv_post_recv(qp, wr, &wr) && errno != EINTR)
		return -1;
	return 0;
}

void only_messages(struct ibv_qp *qp, struct ibv_recv_wr *wr, union ibv_gid *gid)
{
	struct ibv_port_attr port;

	if (ibv_post_recv(qp, wr, &wr))
		error(1, errno, "cannot post");
	if (ibv_post_recv(qp, wr, &wr))
		printf("cannot post: %s\n", describe(errno));
	printf("%llu\n", gid->global.subnet_prefix);
	if (ibv_query_port(qp->context, 1, &port))
		printf("no port with LID %d\n", port.lid);
}

int chooses_message(struct ibv_cq *cq)
{
	struct ibv_wc wc;

	if (ibv_poll_cq(cq, 1, &wc) != 1)
		return -1;
	if (!wc.status)
		return 0;
	if (wc.opcode == IBV_WC_SEND) {
		puts("a send has failed");
		errno = 0;
	} else {
		puts("a receive has failed");
	}
	return -1;
}

void number_request(struct ibv_send_wr *wr, __be32 number)
{
	wr->imm_data = number;
}

int take_number(struct ibv_cq *cq, __be32 *number)
{
	struct ibv_wc wc;

	if (ibv_poll_cq(cq, 1, &wc) != 1 || wc.status)
		return -1;
	*number = wc.imm_data;
	return 0;
}

int main(void)
{
	struct ibv_device **list = ibv_get_device_list(NULL);

	if (!list || !count_once())
		return 1;
	while (!is_over)
		is_over = count_often();
	return 0;
}
