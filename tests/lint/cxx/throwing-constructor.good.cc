// No destructor runs for an object whose constructor throws.
#include <infiniband/verbs.h>
#include <stdexcept>

class Queue {
public:
    explicit Queue(ibv_context *context) : channel_(ibv_create_comp_channel(context))
    {
        if (!channel_)
            throw std::runtime_error("channel");
        cq_ = ibv_create_cq(context, 8, nullptr, channel_, 0);
        if (!cq_) {
            ibv_destroy_comp_channel(channel_);
            throw std::runtime_error("cq");
        }
    }
    Queue(const Queue &) = delete;
    ~Queue()
    {
        ibv_destroy_cq(cq_);
        ibv_destroy_comp_channel(channel_);
    }

private:
    ibv_comp_channel *channel_;
    ibv_cq *cq_;
};
