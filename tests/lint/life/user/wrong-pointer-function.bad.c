/* Each list has a freeing function of its own. */
#include <stdlib.h>
#include <rdma/rdma_cma.h>

int count_devices(void)
{
    int count;
    struct ibv_context **list = rdma_get_devices(&count);

    if (!list)
        return 0;
    free(list); /* BUG: release-wrong-pointer */
    return count;
}
