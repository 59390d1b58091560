/* Big-endian values are followed through helpers and plain variables. */
#include <arpa/inet.h>
#include <stdio.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

enum { TAG_DONE = 1, TAG_RETRY = 2 };

void on_tag(uint32_t tag);

static uint32_t tag_of(const struct ibv_wc *wc)
{
	return wc->imm_data;
}

void mark_done(struct ibv_send_wr *wr)
{
	wr->imm_data = htonl(TAG_DONE);
}

void mark_retry(struct ibv_send_wr *wr)
{
	wr->imm_data = TAG_RETRY; /* BUG: byte-order */
}

int is_done(const struct ibv_wc *wc)
{
	return tag_of(wc) == TAG_DONE; /* BUG: byte-order */
}

void pass_on(const struct ibv_wc *wc)
{
	on_tag(wc->imm_data); /* BUG: byte-order */
}

int port_of(struct rdma_cm_id *id)
{
	return rdma_get_src_port(id); /* BUG: byte-order */
}

void show(struct ibv_device *device)
{
	printf("%016llx\n", (unsigned long long)ibv_get_device_guid(device)); /* BUG: byte-order */
}

void aim(struct ibv_qp_attr *attr, const struct ibv_port_attr *port)
{
	attr->ah_attr.dlid = htons(port->lid); /* BUG: byte-order */
}

void echo(struct ibv_send_wr *wr, const struct ibv_wc *wc)
{
	wr->imm_data = wc->imm_data;
}
