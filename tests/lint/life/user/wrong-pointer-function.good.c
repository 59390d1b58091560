/* Each list has a freeing function of its own. */
#include <rdma/rdma_cma.h>

int count_devices(void)
{
    int count;
    struct ibv_context **list = rdma_get_devices(&count);

    if (!list)
        return 0;
    rdma_free_devices(list);
    return count;
}
