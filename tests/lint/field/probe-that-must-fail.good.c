/* With fd -1 the call cannot succeed; only its errno is wanted. */
#include <errno.h>
#include <infiniband/verbs.h>
static struct ibv_mr *try_dmabuf(struct ibv_pd *pd, int fd) { return ibv_reg_dmabuf_mr(pd, 0, 0, 0, fd, 0); }
int has_dmabuf(struct ibv_pd *pd)
{
	(void)try_dmabuf(pd, -1);
	return errno != EOPNOTSUPP;
}
