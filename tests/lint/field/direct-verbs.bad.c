#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/mlx5dv.h>
unsigned qpn(struct ibv_context *c, struct ibv_qp_init_attr_ex *a, struct mlx5dv_qp_init_attr *m)
{
	struct ibv_qp *qp = mlx5dv_create_qp(c, a, m);
	return qp->qp_num; /* BUG: resource-leak, unchecked-null */
}
int bind_it(struct ibv_qp *qp, struct ibv_mw *mw, struct ibv_mw_bind *b) { if (ibv_bind_mw(qp, mw, b) < 0) return -1; return 0; } /* BUG: error-convention */
int batch(struct ibv_qp_ex *q, int n)
{
	ibv_wr_start(q);
	if (n < 0) return -1; /* BUG: resource-leak */
	ibv_wr_send(q);
	return ibv_wr_complete(q);
}
