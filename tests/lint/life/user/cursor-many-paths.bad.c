/* The function has more paths than are followed. */
#include <infiniband/verbs.h>

int wanted(int number);

#define MAYBE_OPEN(n) struct ibv_pd *pd##n = wanted(n) ? ibv_alloc_pd(context) : NULL
#define CLOSE(n) if (pd##n) ibv_dealloc_pd(pd##n)

void walk(struct ibv_context *context)
{
	struct ibv_device **list = ibv_get_device_list(NULL);

	if (!list)
		return;
	MAYBE_OPEN(1); MAYBE_OPEN(2); MAYBE_OPEN(3); MAYBE_OPEN(4); MAYBE_OPEN(5); MAYBE_OPEN(6);
	MAYBE_OPEN(7); MAYBE_OPEN(8); MAYBE_OPEN(9); MAYBE_OPEN(10);
	if (pd1 && pd2 && pd3 && pd4 && pd5 && !pd6 && pd7 && !pd8 && pd9 && !pd10)
		list++;
	CLOSE(1); CLOSE(2); CLOSE(3); CLOSE(4); CLOSE(5); CLOSE(6);
	CLOSE(7); CLOSE(8); CLOSE(9); CLOSE(10);
	ibv_free_device_list(list); /* BUG: release-wrong-pointer */
}
