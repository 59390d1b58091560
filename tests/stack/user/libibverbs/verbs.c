#include "verbs.h"

#define VERSIONED(name, version, type, ...) type __##name##_##version(__VA_ARGS__)

static int unsupported_resize_cq(struct ibv_context *context)
{
    return 95;
}

static const struct verbs_context_ops default_ops = {
    .resize_cq = unsupported_resize_cq,
};

void verbs_set_ops(struct ibv_context *context, const struct verbs_context_ops *ops)
{
    context->private_ops.create_qp = ops->create_qp;
    context->private_ops.destroy_qp = ops->destroy_qp;
    context->private_ops.destroy_cq = ops->destroy_cq;
    context->private_ops.resize_cq = ops->resize_cq;
    context->ops.post_send = ops->post_send;
    context->ops.post_recv = ops->post_recv;
}

void verbs_init_context(struct ibv_context *context, int driver)
{
    context->driver = driver;
    verbs_set_ops(context, &default_ops);
}

VERSIONED(ibv_create_qp, 1_1, void *, struct ibv_context *context)
{
    return context->private_ops.create_qp(context);
}

VERSIONED(ibv_create_qp, 1_0, void *, struct ibv_context *context)
{
    return ibv_create_qp(context);
}

int ibv_destroy_qp(struct ibv_context *context)
{
    return context->private_ops.destroy_qp(context);
}

int ibv_destroy_cq(struct ibv_context *context)
{
    return context->private_ops.destroy_cq(context);
}

int __ibv_resize_cq(struct ibv_context *context, int checked)
{
    return context->private_ops.resize_cq(context);
}

int ibv_get_event(struct ibv_context *context)
{
    int event;

    return read(context->fd, &event, sizeof event) > 0 ? event : -1;
}

int ibv_get_async_event(struct ibv_context *context)
{
    int event;

    return read(context->async_fd, &event, sizeof event) > 0 ? event : -1;
}
