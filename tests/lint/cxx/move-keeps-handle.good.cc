// A move must empty its source.
#include <infiniband/verbs.h>
#include <utility>

class Domain {
public:
    explicit Domain(ibv_context *context) : pd_(ibv_alloc_pd(context)) {}
    Domain(Domain &&other) noexcept : pd_(std::exchange(other.pd_, nullptr)) {}
    ~Domain()
    {
        if (pd_)
            ibv_dealloc_pd(pd_);
    }

private:
    ibv_pd *pd_;
};

void hand_on(ibv_context *context)
{
    Domain first(context);
    Domain second(std::move(first));
}
