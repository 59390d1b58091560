#ifdef WITH_RDMA
#include <infiniband/verbs.h>
struct link { struct ibv_cq *cq; struct ibv_qp *qp; };
void hang_up(struct link *l)
{
	ibv_destroy_cq(l->cq); /* BUG: destroy-order */
	ibv_destroy_qp(l->qp);
}
#endif
int transport_version(void) { return 1; }
