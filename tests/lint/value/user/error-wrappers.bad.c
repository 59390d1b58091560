/* A wrapper passes its verb's convention on. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

struct link {
	struct ibv_qp *qp;
	struct ibv_context *device;
	int last_error;
};

static int post(struct link *link, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *bad;
	int rc = ibv_post_send(link->qp, wr, &bad);

	if (rc)
		fprintf(stderr, "cannot post: %s\n", strerror(rc));
	return rc;
}

int flush(struct link *link, struct ibv_send_wr *wr)
{
	int rc = post(link, wr);

	if (rc < 0) /* BUG: error-convention */
		return -1;
	return 0;
}

int remember(struct link *link, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *bad;
	int rc;

	if ((rc = ibv_post_recv(link->qp, wr, &bad)) != 0) {
		link->last_error = errno; /* BUG: error-convention */
		return -1;
	}
	return 0;
}

int retire(struct link *link)
{
	if (ibv_destroy_qp(link->qp) == -1) /* BUG: error-convention */
		return -1;
	link->qp = NULL;
	return 0;
}

int is_up(struct link *link)
{
	struct ibv_port_attr port;

	if (ibv_query_port(link->device, 1, &port) >= 0) /* BUG: error-convention */
		return port.state == IBV_PORT_ACTIVE;
	return 0;
}

int first_gid(struct link *link, union ibv_gid *gid)
{
	if (ibv_query_gid(link->device, 1, 0, gid) < 0)
		return -1;
	return 0;
}

int connect_again(struct rdma_cm_id *id)
{
	int rc = rdma_connect(id, NULL);

	if (rc == ECONNREFUSED) /* BUG: error-convention */
		return 1;
	return rc ? -1 : 0;
}
