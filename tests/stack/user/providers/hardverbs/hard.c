#include "../../libibverbs/verbs.h"

static void *hard_create_qp(struct ibv_context *context)
{
    ibv_cmd_query_port(context);
    return ibv_cmd_create_qp(context) ? NULL : context;
}

static int hard_post_send(struct ibv_context *context)
{
    return context->fd;
}

static int hard_post_recv(struct ibv_context *context)
{
    return context->fd < 0 ? ibv_cmd_query_port(context) : 0;
}

static const struct verbs_context_ops hard_ops = {
    .create_qp = hard_create_qp,
    .destroy_cq = ibv_cmd_destroy_cq,
    .resize_cq = ibv_cmd_resize_cq,
    .post_send = hard_post_send,
    .post_recv = hard_post_recv,
};

void hard_open(struct ibv_context *context)
{
    verbs_init_context(context, RDMA_DRIVER_HARD);
    verbs_set_ops(context, &hard_ops);
}
