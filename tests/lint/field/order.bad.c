#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void dm_first(struct ibv_context *c, struct ibv_pd *pd, struct ibv_alloc_dm_attr *a)
{
	struct ibv_dm *dm = ibv_alloc_dm(c, a);
	if (!dm) return;
	struct ibv_mr *mr = ibv_reg_dm_mr(pd, dm, 0, 64, IBV_ACCESS_ZERO_BASED);
	ibv_free_dm(dm); /* BUG: destroy-order */
	if (mr) ibv_dereg_mr(mr);
}
void xrcd_first(struct ibv_context *c, struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_xrcd_init_attr *a)
{
	struct ibv_xrcd *x = ibv_open_xrcd(c, a);
	if (!x) return;
	struct ibv_srq_init_attr_ex s = {.comp_mask = 15, .srq_type = IBV_SRQT_XRC, .pd = pd, .xrcd = x, .cq = cq};
	struct ibv_srq *srq = ibv_create_srq_ex(c, &s);
	ibv_close_xrcd(x); /* BUG: destroy-order */
	if (srq) ibv_destroy_srq(srq);
}
void xrcd_qp(struct ibv_context *c, struct ibv_xrcd_init_attr *a)
{
	struct ibv_xrcd *x = ibv_open_xrcd(c, a);
	if (!x) return;
	struct ibv_qp_init_attr_ex s = {.comp_mask = IBV_QP_INIT_ATTR_XRCD, .qp_type = IBV_QPT_XRC_RECV, .xrcd = x};
	struct ibv_qp *qp = ibv_create_qp_ex(c, &s);
	ibv_close_xrcd(x); /* BUG: destroy-order */
	if (qp) ibv_destroy_qp(qp);
}
void wq_cq(struct ibv_context *c, struct ibv_pd *pd)
{
	struct ibv_cq *cq = ibv_create_cq(c, 8, NULL, NULL, 0);
	if (!cq) return;
	struct ibv_wq_init_attr s = {.pd = pd, .cq = cq, .max_wr = 1, .max_sge = 1};
	struct ibv_wq *wq = ibv_create_wq(c, &s);
	ibv_destroy_cq(cq); /* BUG: destroy-order */
	if (wq) ibv_destroy_wq(wq);
}
void control(struct ibv_context *c, void *b)
{
	struct ibv_pd *pd = ibv_alloc_pd(c);
	if (!pd) return;
	struct ibv_mr *mr = ibv_reg_mr(pd, b, 64, 0);
	ibv_dealloc_pd(pd); /* BUG: destroy-order */
	if (mr) ibv_dereg_mr(mr);
}
