// A destructor must release what a container of handles holds.
#include <infiniband/verbs.h>
#include <vector>

class Pool {
public:
    bool add(ibv_pd *pd, void *memory)
    {
        ibv_mr *mr = ibv_reg_mr(pd, memory, 64, IBV_ACCESS_LOCAL_WRITE);
        if (mr)
            regions_.push_back(mr);
        return mr != nullptr;
    }
    ~Pool()
    {
        for (size_t i = 0; i < regions_.size(); i++)
            ibv_dereg_mr(regions_[i]);
        regions_.clear();
    }

private:
    std::vector<ibv_mr *> regions_;
};
