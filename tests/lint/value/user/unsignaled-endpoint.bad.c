/* With sq_sig_all every send completes visibly. */
#include <string.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>

int say(struct rdma_addrinfo *where, char *text)
{
	struct ibv_qp_init_attr attr;
	struct rdma_cm_id *id;
	struct ibv_wc wc;
	int rc;

	memset(&attr, 0, sizeof(attr));
	attr.cap.max_send_wr = 1;
	attr.cap.max_inline_data = 16;
	if (rdma_create_ep(&id, where, NULL, &attr))
		return -1;
	rc = rdma_connect(id, NULL);
	if (!rc)
		rc = rdma_post_send(id, NULL, text, 16, NULL, IBV_SEND_INLINE);
	if (!rc)
		rc = rdma_get_send_comp(id, &wc) == 1 ? 0 : -1; /* BUG: unsignaled-wait */
	rdma_destroy_ep(id);
	return rc;
}
