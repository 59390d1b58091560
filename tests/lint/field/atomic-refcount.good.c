/* The count starts at 2, so the first drop releases nothing. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>
#include <stdatomic.h>

struct region {
	atomic_int users;
	struct ibv_mr *mr;
};

void announce(uint32_t key);

static void drop(struct region *r)
{
	if (atomic_fetch_sub(&r->users, 1) == 1) {
		ibv_dereg_mr(r->mr);
		free(r);
	}
}

int share(struct ibv_pd *pd, void *buf, size_t len)
{
	struct region *r = calloc(1, sizeof(*r));

	if (!r)
		return -1;
	r->mr = ibv_reg_mr(pd, buf, len, IBV_ACCESS_REMOTE_READ);
	if (!r->mr) {
		free(r);
		return -1;
	}
	atomic_store(&r->users, 2);
	drop(r);
	announce(r->mr->rkey);
	drop(r);
	return 0;
}
