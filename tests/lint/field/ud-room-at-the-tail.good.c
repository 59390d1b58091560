/* The slot has the 40 spare bytes, and the reader skips them. */
#include <infiniband/verbs.h>
#include <stdlib.h>
struct head { uint32_t seq, len; };
struct slot { struct head head; char body[1024 - sizeof(struct head)]; }; /* senders use 1024 - 40 */
struct port { struct ibv_qp *qp; struct ibv_mr *mr; struct slot *slots; };
void port_open(struct port *p, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr init = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_UD};
	p->qp = ibv_create_qp(pd, &init);
	if (!p->qp)
		exit(1);
}
int port_refill(struct port *p, int i)
{
	struct slot *s = p->slots + i;
	struct ibv_sge sge = {.addr = (uintptr_t)s, .length = 1024, .lkey = p->mr->lkey};
	struct ibv_recv_wr wr = {.sg_list = &sge, .num_sge = 1}, *bad;
	return ibv_post_recv(p->qp, &wr, &bad);
}
struct head *port_read(struct port *p, int i) { return (struct head *)((char *)(p->slots + i) + 40); }
