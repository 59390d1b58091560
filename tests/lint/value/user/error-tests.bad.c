/* Each verb is tested in the way that it fails. */
#include <errno.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>

int send_one(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *bad;

	if (ibv_post_send(qp, wr, &bad) < 0) /* BUG: error-convention */
		return -1;
	return 0;
}

static int rearm(struct ibv_cq *cq)
{
	return ibv_req_notify_cq(cq, 0);
}

int rearm_both(struct ibv_cq *a, struct ibv_cq *b)
{
	int rc = rearm(a);

	if (rc == -1) /* BUG: error-convention */
		return -1;
	rc = -rearm(b);
	return rc < 0 ? rc : 0;
}

int start_listening(struct rdma_cm_id *id)
{
	int rc = rdma_listen(id, 8);

	if (rc > 0) /* BUG: error-convention */
		return -errno;
	return 0;
}

int reap(struct rdma_cm_id *id)
{
	struct ibv_wc wc;

	if (rdma_get_recv_comp(id, &wc)) /* BUG: error-convention */
		return -1;
	return 0;
}

int either_sign(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *bad;
	int rc = ibv_post_recv(qp, wr, &bad);

	if (rc == -ENOMEM) /* BUG: error-convention */
		return -EAGAIN;
	if (rc)
		return rc < 0 ? rc : -rc;
	return 0;
}
