// The overrider decides what a virtual call releases.
#include <infiniband/verbs.h>

struct Resource {
    virtual void close() = 0;
    virtual ~Resource() = default;
};

struct Queue : Resource {
    ibv_cq *cq = nullptr;
    void close() override { ibv_destroy_cq(cq); }
};

int depth(ibv_context *context)
{
    Queue queue;
    Resource &resource = queue;
    queue.cq = ibv_create_cq(context, 8, nullptr, nullptr, 0);
    if (!queue.cq)
        return -1;
    int entries = queue.cq->cqe;
    resource.close();
    return entries;
}

struct Domain : Resource {
    ibv_pd *pd;
    explicit Domain(ibv_context *context) : pd(ibv_alloc_pd(context)) {}
    void close() override {}
    ~Domain() override
    {
        if (pd)
            ibv_dealloc_pd(pd);
    }
};

static Resource *make_domain(ibv_context *context)
{
    return new Domain(context);
}

void end_through_base(ibv_context *context)
{
    Resource *made_here = new Domain(context);
    delete made_here;
    delete make_domain(context);
}
