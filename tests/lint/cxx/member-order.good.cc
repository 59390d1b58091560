// Members die last to first.
#include <infiniband/verbs.h>
#include <memory>

struct Destroy {
    void operator()(ibv_pd *pd) const { ibv_dealloc_pd(pd); }
    void operator()(ibv_mr *mr) const { ibv_dereg_mr(mr); }
};

class Pool {
public:
    bool open(ibv_context *context, void *memory, size_t size)
    {
        pd_.reset(ibv_alloc_pd(context));
        if (!pd_)
            return false;
        mr_.reset(ibv_reg_mr(pd_.get(), memory, size, IBV_ACCESS_LOCAL_WRITE));
        return mr_ != nullptr;
    }

private:
    std::unique_ptr<ibv_pd, Destroy> pd_;
    std::unique_ptr<ibv_mr, Destroy> mr_;
};
