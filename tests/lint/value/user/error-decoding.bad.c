/* errno is read only after a call that sets it. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

int refill(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *bad;

	if (ibv_post_recv(qp, wr, &bad)) {
		perror("ibv_post_recv"); /* BUG: error-convention */
		return -1;
	}
	return 0;
}

int transmit(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *bad;
	int rc = ibv_post_send(qp, wr, &bad);

	if (rc) {
		fprintf(stderr, "cannot post\n");
		return -errno; /* BUG: error-convention */
	}
	return 0;
}

int resolve(const char *host, struct rdma_addrinfo **found)
{
	int rc = rdma_getaddrinfo(host, "7471", NULL, found);

	if (rc)
		fprintf(stderr, "%s: %s\n", host, strerror(errno)); /* BUG: error-convention */
	return rc;
}

int route(struct rdma_cm_id *id)
{
	int rc = rdma_resolve_route(id, 2000);

	if (rc)
		fprintf(stderr, "no route: %s\n", strerror(rc)); /* BUG: error-convention */
	return rc;
}

int hang_up(struct rdma_cm_id *id)
{
	rdma_destroy_qp(id);
	if (errno) /* BUG: error-convention */
		return -1;
	return rdma_destroy_id(id);
}
