#include <infiniband/verbs.h>

void twice(struct ibv_pd *pd)
{
	ibv_dealloc_pd(pd);
	/* A no-break space follows. rdmaxref: ignore use-after-destroy */
	ibv_dealloc_pd(pd);
}
