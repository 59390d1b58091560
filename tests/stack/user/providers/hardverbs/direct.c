#include "../../libibverbs/verbs.h"

static void *direct_create_qp(struct ibv_context *context)
{
    return context;
}

static const struct verbs_context_ops direct_ops = {
    .create_qp = direct_create_qp,
};

void direct_open(struct ibv_context *context)
{
    verbs_init_context(context, RDMA_DRIVER_UNKNOWN);
    verbs_set_ops(context, &direct_ops);
}
