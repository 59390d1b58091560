/* Big-endian members are converted on their way to and from host values. */
#include <stdio.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

struct join_reply {
	__be16 mlid;
	__be32 qpn;
};

int attach(struct ibv_qp *qp, const union ibv_gid *group, const struct join_reply *reply)
{
	return ibv_attach_mcast(qp, group, reply->mlid); /* BUG: byte-order */
}

void aim(struct ibv_send_wr *wr, const struct join_reply *reply, uint32_t sequence)
{
	wr->wr.ud.remote_qpn = reply->qpn; /* BUG: byte-order */
	wr->imm_data = sequence; /* BUG: byte-order */
}

void announce(struct rdma_cm_id *id)
{
	uint16_t port = rdma_get_src_port(id);

	printf("listening on port %u\n", port); /* BUG: byte-order */
}

int is_full_member(struct ibv_context *device)
{
	__be16 pkey;

	if (ibv_query_pkey(device, 1, 0, &pkey) || pkey == 0)
		return 0;
	return (pkey & 0x8000) != 0; /* BUG: byte-order */
}

int is_link_local(const union ibv_gid *gid, const union ibv_gid *own)
{
	if (gid->global.interface_id == own->global.interface_id)
		return 1;
	return gid->global.subnet_prefix == 0xfe80000000000000ULL; /* BUG: byte-order */
}

void set_path(struct ibv_ah_attr *address, const struct ibv_sa_path_rec *path)
{
	address->dlid = path->dlid; /* BUG: byte-order */
}
