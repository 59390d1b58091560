/* Each round's status is looked at. */
#include <stdio.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

int post_all(struct ibv_qp *qp, struct ibv_recv_wr *wr, int count)
{
	struct ibv_recv_wr *bad;
	int rc = 0;

	for (int i = 0; i < count; i++)
		rc = ibv_post_recv(qp, &wr[i], &bad); /* BUG: unchecked-status */
	return rc;
}

int post_and_gather(struct ibv_qp *qp, struct ibv_recv_wr *wr, int count)
{
	struct ibv_recv_wr *bad;
	int failed = 0;

	for (int i = 0; i < count; i++)
		failed |= ibv_post_recv(qp, &wr[i], &bad);
	return failed;
}

int only_logged(struct rdma_cm_id *id)
{
	int rc = rdma_listen(id, 4); /* BUG: unchecked-status */

	printf("listening: %d\n", rc);
	return 0;
}

int tested_too_late(struct ibv_context *device, uint16_t *lid)
{
	struct ibv_port_attr port;
	int rc = ibv_query_port(device, 1, &port);
	uint16_t found = port.lid;

	if (rc)
		return -1;
	*lid = found;
	return 0;
}
