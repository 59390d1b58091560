/* A second attempt replaces what the first has made. */
#include <infiniband/verbs.h>

struct ibv_cq *deep_queue(struct ibv_context *context, int wanted)
{
    struct ibv_cq *cq = ibv_create_cq(context, wanted, NULL, NULL, 0);

    if (cq && cq->cqe < 2 * wanted) {
        ibv_destroy_cq(cq);
        return ibv_create_cq(context, 2 * wanted, NULL, NULL, 0);
    }
    return cq;
}
