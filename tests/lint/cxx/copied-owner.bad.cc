// The copy that the compiler writes shares the handle.
#include <infiniband/verbs.h>

struct Region {
    ibv_mr *mr;
    Region(ibv_pd *pd, void *memory) : mr(ibv_reg_mr(pd, memory, 64, IBV_ACCESS_LOCAL_WRITE)) {}
    ~Region()
    {
        if (mr)
            ibv_dereg_mr(mr);
    }
};

static bool is_ready(Region region)
{
    return region.mr != nullptr;
}

bool try_region(ibv_pd *pd, void *memory)
{
    Region region(pd, memory);
    return is_ready(region); // BUG: use-after-destroy
}
