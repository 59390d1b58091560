#include "verbs.h"

enum {
    IB_USER_VERBS_CMD_CREATE_QP_V3 = IB_USER_VERBS_CMD_CREATE_QP
};

static int execute_ioctl(struct ibv_context *context, int method)
{
    return write(context->fd, &method, sizeof method) < 0;
}

static int execute_write(struct ibv_context *context, int command)
{
    if (context->driver)
        return execute_ioctl(context, UVERBS_METHOD_INVOKE_WRITE);
    return write(context->fd, &command, sizeof command) < 0;
}

static int ibv_icmd_create_qp(struct ibv_context *context, int linked)
{
    if (!execute_ioctl(context, UVERBS_METHOD_QP_CREATE))
        return 0;
    if (context->fd == 3)
        return execute_write(context, IB_USER_VERBS_CMD_CREATE_QP_V3);
    if (context->fd == 4)
        return execute_write(context, IB_USER_VERBS_EX_CMD_CREATE_QP);
    return execute_write(context, IB_USER_VERBS_CMD_CREATE_QP);
}

int ibv_cmd_create_qp(struct ibv_context *context)
{
    return ibv_icmd_create_qp(context, UVERBS_METHOD_QP_CREATE);
}

int ibv_cmd_destroy_qp(struct ibv_context *context)
{
    return execute_ioctl(context, UVERBS_METHOD_QP_DESTROY);
}

int ibv_cmd_destroy_cq(struct ibv_context *context)
{
    if (!execute_ioctl(context, UVERBS_METHOD_CQ_DESTROY))
        return 0;
    return execute_write(context, IB_USER_VERBS_CMD_DESTROY_CQ);
}

int ibv_cmd_resize_cq(struct ibv_context *context)
{
    return execute_ioctl(context, UVERBS_METHOD_CQ_RESIZE);
}

int ibv_cmd_query_port(struct ibv_context *context)
{
    return execute_write(context, IB_USER_VERBS_CMD_QUERY_PORT);
}
