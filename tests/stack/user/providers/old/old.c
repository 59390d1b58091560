#include "../../libibverbs/verbs.h"

static void *old_create_qp(struct ibv_context *context)
{
    return ibv_cmd_create_qp(context) ? NULL : context;
}

static const struct verbs_context_ops old_ops = {
    .create_qp = old_create_qp,
    .destroy_cq = ibv_cmd_destroy_cq,
};

void old_open(struct ibv_context *context)
{
    verbs_init_context(context, RDMA_DRIVER_OLD);
    verbs_set_ops(context, &old_ops);
}
