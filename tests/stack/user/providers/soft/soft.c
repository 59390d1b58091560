#include "../../libibverbs/verbs.h"

void *map_ring(void);

static void *soft_create_qp(struct ibv_context *context)
{
    void *ring;

    if (ibv_cmd_create_qp(context))
        return NULL;
    ring = map_ring();
    if (!ring)
        goto destroy;
    return ring;
destroy:
    ibv_cmd_destroy_qp(context);
    return NULL;
}

static int ring_doorbell(struct ibv_context *context)
{
    struct {
        int command;
    } request;

    request.command = IB_USER_VERBS_CMD_POST_SEND;
    return write(context->fd, &request, sizeof request) < 0;
}

static int soft_post_send(struct ibv_context *context)
{
    return ring_doorbell(context);
}

static int fill_ring(struct ibv_context *context)
{
    return context->fd;
}

static int soft_post_recv(struct ibv_context *context)
{
    return fill_ring(context);
}

static const struct verbs_context_ops soft_ops = {
    .create_qp = soft_create_qp,
    .destroy_qp = ibv_cmd_destroy_qp,
    .destroy_cq = ibv_cmd_destroy_cq,
    .post_send = soft_post_send,
    .post_recv = soft_post_recv,
};

void soft_open(struct ibv_context *context)
{
    verbs_init_context(context, RDMA_DRIVER_SOFT);
    verbs_set_ops(context, &soft_ops);
}
