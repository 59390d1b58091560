// Each member that is forgotten has its finding.
#include <infiniband/verbs.h>

struct Link {
    ibv_pd *pd = nullptr;
    ibv_cq *cq = nullptr;
    int open(ibv_context *context);
    ~Link();
};

int Link::open(ibv_context *context)
{
    pd = ibv_alloc_pd(context);
    if (!pd)
        return -1;
    cq = ibv_create_cq(context, 8, nullptr, nullptr, 0); // BUG: resource-leak
    return cq ? 0 : -1;
}

Link::~Link() // BUG: resource-leak
{
}
