#include "../../include/rdma/verbs.h"

static void set_caps(struct qp_attr *attr, const struct create_cmd *cmd)
{
    attr->cap.depth = cmd->depth;
}

static int write_create_qp(struct ib_device *device, void *buffer)
{
    struct qp_attr attr = {0};
    struct create_cmd cmd;
    struct create_resp resp;

    if (copy_from_user(&cmd, buffer, sizeof cmd))
        return -EINVAL;
    if (cmd.flags && !capable(CAP_NET_RAW))
        return -EINVAL;
    set_caps(&attr, &cmd);
    resp.handle = ib_create_qp(device, &attr);
    return copy_to_user(buffer, &resp, sizeof resp);
}

static int nl_get(struct ib_device *device)
{
    return !ib_new_request(GFP_KERNEL);
}

static int nl_set(struct ib_device *device)
{
    return 0;
}

const struct uapi_definition commands[] = {{.func_write = write_create_qp}};
const struct rdma_nl_cbs requests[] = {
    {.doit = nl_get},
    {.doit = nl_set, .flags = RDMA_NL_ADMIN_PERM},
};
