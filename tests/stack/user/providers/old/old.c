#include "../../libibverbs/verbs.h"

static struct queue {
    struct {
        int command;
    } doorbell;
} *queue;

static int old_post_send(struct ibv_context *context)
{
    return write(context->fd, &queue->doorbell, sizeof queue->doorbell) < 0;
}

static void *old_create_qp(struct ibv_context *context)
{
    queue->doorbell.command = IB_USER_VERBS_CMD_POST_SEND;
    return ibv_cmd_create_qp(context) ? NULL : context;
}

static const struct verbs_context_ops old_ops = {
    .create_qp = old_create_qp,
    .destroy_cq = ibv_cmd_destroy_cq,
    .post_send = old_post_send,
};

void old_open(struct ibv_context *context)
{
    verbs_init_context(context, RDMA_DRIVER_OLD);
    verbs_set_ops(context, &old_ops);
}
