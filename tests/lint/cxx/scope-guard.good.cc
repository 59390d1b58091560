// A lambda that a destructor runs, unless it is dismissed.
#include <infiniband/verbs.h>
#include <utility>

template <class F> struct Undo {
    F undo;
    bool is_armed = true;
    explicit Undo(F f) : undo(std::move(f)) {}
    ~Undo()
    {
        if (is_armed)
            undo();
    }
};

ibv_cq *armed_queue(ibv_context *context)
{
    ibv_cq *cq = ibv_create_cq(context, 8, nullptr, nullptr, 0);
    if (!cq)
        return nullptr;
    Undo guard([&] { ibv_destroy_cq(cq); });
    if (ibv_req_notify_cq(cq, 0)) {
        return nullptr;
    }
    guard.is_armed = false;
    return cq;
}
