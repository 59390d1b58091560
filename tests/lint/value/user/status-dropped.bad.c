/* A status is tested, returned or dropped on purpose. */
#include <stdio.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

int lid_of(struct ibv_context *device)
{
	struct ibv_port_attr port;

	ibv_query_port(device, 1, &port); /* BUG: unchecked-status */
	return port.lid;
}

int dial(struct rdma_cm_id *id, struct sockaddr *local, struct sockaddr *remote)
{
	int rc;

	rc = rdma_bind_addr(id, local); /* BUG: unchecked-status */
	rc = rdma_resolve_addr(id, NULL, remote, 2000);
	return rc;
}

static int give_buffer(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *bad;

	return ibv_post_recv(qp, wr, &bad);
}

int replenish(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	give_buffer(qp, wr); /* BUG: unchecked-status */
	return 0;
}

int mtu_of(struct ibv_context *device, int *mtu)
{
	struct ibv_port_attr port;
	int rc = ibv_query_port(device, 1, &port); /* BUG: unchecked-status */

	*mtu = 128 << port.active_mtu;
	return rc;
}

int depth_of(struct ibv_context *device)
{
	struct ibv_device_attr limits;

	if (ibv_query_device(device, &limits)) {
		fprintf(stderr, "cannot query the device\n");
	}
	return limits.max_qp_wr; /* BUG: unchecked-status */
}

int arm_both(struct ibv_cq *a, struct ibv_cq *b)
{
	int first = ibv_req_notify_cq(a, 0), second = ibv_req_notify_cq(b, 0);

	if (first)
		return -1;
	return second ? -1 : 0;
}

void stop(struct rdma_cm_id *id)
{
	struct ibv_qp_attr attr = {.qp_state = IBV_QPS_ERR};

	(void)ibv_modify_qp(id->qp, &attr, IBV_QP_STATE);
	rdma_disconnect(id);
}
