/* ibv_rereg_mr added LOCAL_WRITE; and moved the MR to another PD */
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int grow(struct ibv_pd *pd, struct ibv_qp *qp, void *buf, struct ibv_mr **out)
{
	struct ibv_mr *mr = ibv_reg_mr(pd, buf, 4096, 0);
	if (!mr)
		return -1;
	*out = mr;
	if (ibv_rereg_mr(mr, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0, IBV_ACCESS_LOCAL_WRITE))
		return -1;
	struct ibv_sge s = {(uintptr_t)buf, 4096, mr->lkey};
	struct ibv_recv_wr wr = {.sg_list = &s, .num_sge = 1}, *bad;
	return ibv_post_recv(qp, &wr, &bad);
}
struct ibv_mr *move(struct ibv_context *c, struct ibv_pd *to, void *buf)
{
	struct ibv_pd *pd = ibv_alloc_pd(c);
	if (!pd)
		return NULL;
	struct ibv_mr *mr = ibv_reg_mr(pd, buf, 4096, 0);
	if (mr && ibv_rereg_mr(mr, IBV_REREG_MR_CHANGE_PD, to, NULL, 0, 0))
		abort();
	ibv_dealloc_pd(pd);
	return mr;
}
