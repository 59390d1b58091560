/* The count from ibv_get_device_list is never negative. */
#include <infiniband/verbs.h>
int count_cards(void)
{
	int n;
	struct ibv_device **all = ibv_get_device_list(&n);
	if (!all)
		return 0;
	if (n >= 0)
		ibv_free_device_list(all);
	return n;
}
