#include <absent/library.h>
#include <glog/logging.h>
#include <infiniband/verbs.h>

class ABSENT_EXPORT Link : public absent::Service {
public:
    ABSENT_NO_COPY(Link, quietly);
    bool open(ibv_context *context, const absent::Options &options);
    ~Link();

private:
    absent::lockfree::Queue<int, 8> waiting_;
    absent_handle_t handle_;
    std::array<int, 2> slots_ ABSENT_GUARDED_BY(handle_);
    ibv_comp_channel *channel_;
    ibv_cq *cq_;
};

bool Link::open(ibv_context *context, const absent::Options &options)
{
    channel_ = ibv_create_comp_channel(context);
    CHECK(channel_) << "no channel";
    cq_ = ibv_create_cq(context, options.depth, nullptr, channel_, 0);
    return cq_ != nullptr;
}

Link::~Link()
{
    absent::log("closing");
    ibv_destroy_comp_channel(channel_);
    ibv_destroy_cq(cq_);
}

ABSENT_TEST(Link, Opens)
{
    int rounds = 0;

    /* What the compiler drops decides nothing. */
    while (fixture.is_running())
        rounds++;
    if (rounds)
        ibv_dealloc_pd(nullptr);
}
