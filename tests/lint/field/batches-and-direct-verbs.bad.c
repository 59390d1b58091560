#include <infiniband/efadv.h>
#include <infiniband/mlx5dv.h>
int batch_left_open(struct ibv_qp_ex *qp, int size)
{
	ibv_wr_start(qp);
	if (size > 4096)
		return -1; /* BUG: resource-leak */
	ibv_wr_send(qp);
	ibv_wr_set_sge(qp, 1, 2, size);
	return ibv_wr_complete(qp);
}
void end_after_failed_start(struct ibv_cq_ex *cq)
{
	struct ibv_poll_cq_attr a = {0};
	if (ibv_start_poll(cq, &a) == 0)
		(void)cq->wr_id;
	ibv_end_poll(cq); /* BUG: poll-sequence */
}
int length_without_status(struct ibv_cq_ex *cq)
{
	struct ibv_poll_cq_attr a = {0};
	if (ibv_start_poll(cq, &a))
		return 0;
	int n = ibv_wc_read_byte_len(cq); /* BUG: poll-sequence */
	ibv_end_poll(cq);
	return n;
}
unsigned mlx5_null(struct ibv_context *c, struct ibv_qp_init_attr_ex *a, struct mlx5dv_qp_init_attr *d)
{
	struct ibv_qp *qp = mlx5dv_create_qp(c, a, d);
	return qp->qp_num; /* BUG: resource-leak, unchecked-null */
}
unsigned efa_null(struct ibv_context *c, struct ibv_qp_init_attr_ex *a, struct efadv_qp_init_attr *d)
{
	struct ibv_qp *qp = efadv_create_qp_ex(c, a, d, sizeof(*d));
	return qp->qp_num; /* BUG: resource-leak, unchecked-null */
}
