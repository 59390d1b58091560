/* the QP is kept through its ibv_qp_ex view */
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct ep { struct ibv_qp_ex *qpx; };
int ep_open(struct ep *e, struct ibv_context *c, struct ibv_qp_init_attr_ex *a)
{
	struct ibv_qp *qp = ibv_create_qp_ex(c, a);
	if (!qp)
		return -1;
	e->qpx = ibv_qp_to_qp_ex(qp);
	return 0;
}
void ep_close(struct ep *e) { ibv_destroy_qp(&e->qpx->qp_base); }
