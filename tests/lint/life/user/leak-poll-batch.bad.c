/* A batch of completions is ended after a failed next, but not after a failed start. */
#include <errno.h>
#include <infiniband/verbs.h>

int drain(struct ibv_cq_ex *cq)
{
    struct ibv_poll_cq_attr attr = {0};
    int ret = ibv_start_poll(cq, &attr);

    if (ret)
        return ret == ENOENT ? 0 : ret;
    do {
        if (cq->status != IBV_WC_SUCCESS) {
            return -1; /* BUG: resource-leak */
        }
        ret = ibv_next_poll(cq);
    } while (!ret);
    ibv_end_poll(cq);
    return ret == ENOENT ? 0 : ret;
}
