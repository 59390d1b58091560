/* Work requests are filled in member by member. */
#include <stdlib.h>
#include <infiniband/verbs.h>

static void describe(struct ibv_sge *sge, struct ibv_mr *mr)
{
	sge->addr = (uintptr_t)mr->addr;
	sge->length = (uint32_t)mr->length;
	sge->lkey = mr->lkey;
}

int receive(struct ibv_qp *qp, struct ibv_mr *mr)
{
	struct ibv_recv_wr wr, *bad;
	struct ibv_sge sge;

	describe(&sge, mr);
	wr.wr_id = 1;
	wr.sg_list = &sge;
	wr.num_sge = 1;
	wr.next = NULL;
	return ibv_post_recv(qp, &wr, &bad);
}

int send_maybe_signaled(struct ibv_qp *qp, struct ibv_mr *mr, int signal)
{
	struct ibv_send_wr wr, *bad;
	struct ibv_sge sge;

	describe(&sge, mr);
	wr.wr_id = 2;
	wr.next = NULL;
	wr.sg_list = &sge;
	wr.num_sge = 1;
	wr.opcode = IBV_WR_SEND;
	if (signal)
		wr.send_flags = IBV_SEND_SIGNALED;
	else
		wr.send_flags = 0;
	return ibv_post_send(qp, &wr, &bad);
}

static void prepare_write(struct ibv_send_wr *wr, struct ibv_sge *sge, uint64_t address, uint32_t key)
{
	wr->wr_id = 3;
	wr->sg_list = sge;
	wr->num_sge = 1;
	wr->opcode = IBV_WR_RDMA_WRITE;
	wr->send_flags = IBV_SEND_SIGNALED;
	wr->wr.rdma.remote_addr = address;
	wr->wr.rdma.rkey = key;
}

static int submit(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *bad;

	return ibv_post_send(qp, wr, &bad);
}

int write_twice(struct ibv_qp *qp, struct ibv_mr *mr, uint64_t address, uint32_t key)
{
	struct ibv_send_wr wr[2];
	struct ibv_sge sge;

	describe(&sge, mr);
	prepare_write(&wr[0], &sge, address, key);
	prepare_write(&wr[1], &sge, address + 4096, key);
	wr[0].next = &wr[1];
	wr[1].next = NULL;
	return submit(qp, wr);
}

int from_heap(struct ibv_qp *qp, struct ibv_sge *sge)
{
	struct ibv_recv_wr *wr = calloc(1, sizeof(*wr)), *bad;
	int rc;

	if (!wr)
		return -1;
	wr->sg_list = sge;
	wr->num_sge = 1;
	rc = ibv_post_recv(qp, wr, &bad);
	free(wr);
	return rc;
}

int chain(struct ibv_qp *qp, struct ibv_sge *sge, int count)
{
	struct ibv_recv_wr wr[16], *bad;

	for (int i = 0; i < count; i++) {
		wr[i].wr_id = (uint64_t)i;
		wr[i].sg_list = &sge[i];
		wr[i].num_sge = 1;
		wr[i].next = i + 1 < count ? &wr[i + 1] : NULL;
	}
	return ibv_post_recv(qp, wr, &bad);
}
