#include "../../core/core.h"

enum { MLX5_CMD_OP_CREATE_QP = 0x500, MLX5_CMD_OP_DESTROY_QP, MLX5_CMD_OP_ALLOC_UAR };
int mlx5_cmd_exec(int *in), swap(int word);
#define PACKED(command) swap((command) << 16)
static int allocate_doorbell(void)
{
    int in = MLX5_CMD_OP_ALLOC_UAR;
    return mlx5_cmd_exec(&in);
}

static int create_user_qp(void)
{
    int in = PACKED(MLX5_CMD_OP_CREATE_QP);
    return mlx5_cmd_exec(&in);
}

int hard_create_qp(struct ib_device *device)
{
    allocate_doorbell();
    return create_user_qp();
}
