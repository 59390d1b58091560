/* The key goes to the peer in a member whose name says nothing, and comes back as the target. */
#include <arpa/inet.h>
#include <infiniband/verbs.h>

struct offer { uint64_t address; union { uint32_t mine, theirs; } tag; };
struct link { struct ibv_qp *qp; uint32_t target; };

void make_offer(struct offer *offer, struct ibv_mr *mr)
{
	offer->tag.mine = htonl(mr->lkey); /* BUG: lkey-for-peer */
}

void take_offer(struct link *link, const struct offer *offer)
{
	link->target = ntohl(offer->tag.theirs);
}

int write_to_peer(struct link *link)
{
	struct ibv_send_wr wr = {.opcode = IBV_WR_RDMA_WRITE}, *refused;

	wr.wr.rdma.rkey = link->target;
	return ibv_post_send(link->qp, &wr, &refused);
}
