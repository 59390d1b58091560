/* Remote write access comes with local write access. */
#include <infiniband/verbs.h>

static int rights_for(int is_writable)
{
	int rights = IBV_ACCESS_REMOTE_READ;

	if (is_writable)
		rights |= IBV_ACCESS_REMOTE_WRITE;
	return rights;
}

struct ibv_mr *expose(struct ibv_pd *pd, void *memory, size_t size, int is_writable)
{
	return ibv_reg_mr(pd, memory, size, rights_for(is_writable)); /* BUG: mr-access-flags */
}

struct ibv_mr *by_options(struct ibv_pd *pd, void *memory, size_t size, int receives, int atomics)
{
	int access = 0;

	if (receives)
		access |= IBV_ACCESS_LOCAL_WRITE;
	if (atomics)
		access |= IBV_ACCESS_REMOTE_ATOMIC;
	return ibv_reg_mr(pd, memory, size, access); /* BUG: mr-access-flags */
}

static struct ibv_mr *pin(struct ibv_pd *pd, void *memory, int access)
{
	return ibv_reg_mr(pd, memory, 4096, access);
}

struct ibv_mr *pin_target(struct ibv_pd *pd, void *memory)
{
	return pin(pd, memory, IBV_ACCESS_REMOTE_WRITE); /* BUG: mr-access-flags */
}

struct ibv_mr *pin_source(struct ibv_pd *pd, void *memory)
{
	return pin(pd, memory, 0);
}
