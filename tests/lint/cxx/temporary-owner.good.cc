// A temporary owner ends with its statement.
#include <infiniband/verbs.h>
#include <memory>

using Mr = std::unique_ptr<ibv_mr, int (*)(ibv_mr *)>;

static Mr registered(ibv_pd *pd, void *memory)
{
    return Mr(ibv_reg_mr(pd, memory, 64, IBV_ACCESS_LOCAL_WRITE), ibv_dereg_mr);
}

uint32_t key_of(ibv_pd *pd, void *memory)
{
    Mr mr = registered(pd, memory);
    return mr ? mr->lkey : 0;
}
