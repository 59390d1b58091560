#include <errno.h>
#include <error.h>
#include <infiniband/verbs.h>

unsigned stops(struct ibv_pd *pd, void *area, struct ibv_mr **keep)
{
	struct ibv_mr *mr = *keep = ibv_reg_mr(pd, area, 64, 0);

	if (!mr)
		error(1, errno, "registration");
	return mr->lkey;
}

unsigned goes_on(struct ibv_pd *pd, void *area, struct ibv_mr **keep)
{
	struct ibv_mr *mr = *keep = ibv_reg_mr(pd, area, 64, 0);

	if (!mr)
		error(0, errno, "registration");
	return mr->lkey; /* BUG: unchecked-null */
}
