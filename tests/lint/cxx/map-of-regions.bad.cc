// What a map holds is a member too, and its key is no index.
#include <infiniband/verbs.h>
#include <map>

struct Cache {
    ibv_pd *pd;
    std::map<uint32_t, ibv_mr *> regions;

    bool add(uint32_t tag, void *memory)
    {
        ibv_mr *mr = ibv_reg_mr(pd, memory, 64, IBV_ACCESS_LOCAL_WRITE);
        if (mr)
            regions[tag] = mr;
        return mr != nullptr;
    }
    ibv_mr *named_by(const ibv_wc &done) { auto &mr = regions[done.imm_data]; return mr; }
    ~Cache()
    {
        ibv_dealloc_pd(pd); // BUG: destroy-order
        for (auto at = regions.begin(); at != regions.end(); ++at)
            ibv_dereg_mr(at->second);
    }
};
