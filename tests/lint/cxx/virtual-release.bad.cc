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
    resource.close();
    return queue.cq->cqe; // BUG: use-after-destroy
}
