#include <infiniband/verbs.h>
struct ibv_context *first_card(void)
{
	struct ibv_device **all = ibv_get_device_list(NULL);
	struct ibv_context *card;
	if (!all)
		return NULL;
	card = ibv_open_device(all[0]); /* BUG: unchecked-null */
	ibv_free_device_list(all);
	return card;
}
