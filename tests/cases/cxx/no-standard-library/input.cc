#include <infiniband/verbs.h>
#include <vector>

class Sender {
    std::vector<char> slots_;
    ibv_qp *qp_;
    int send(uint64_t ticket, uint32_t key);
    int send_unset(uint32_t key);
};

/* The compiler drops the initializer of `slot`, which is set all the same. */
int Sender::send(uint64_t ticket, uint32_t key)
{
    char *slot = slots_.data() + ticket * 64;
    ibv_sge piece{reinterpret_cast<uintptr_t>(slot), 64, key};
    ibv_send_wr request{}, *refused;

    request.opcode = IBV_WR_SEND;
    request.sg_list = &piece;
    request.num_sge = 1;
    return ibv_post_send(qp_, &request, &refused);
}

int Sender::send_unset(uint32_t key)
{
    char *slot;
    ibv_sge piece{reinterpret_cast<uintptr_t>(slot), 64, key};
    ibv_send_wr request{}, *refused;

    request.opcode = IBV_WR_SEND;
    request.sg_list = &piece;
    request.num_sge = 1;
    return ibv_post_send(qp_, &request, &refused);
}

struct Domain {
    ibv_pd *pd;
    explicit Domain(int flags);
    ~Domain() { if (pd) ibv_dealloc_pd(pd); }
};

/* An object still has its destructor. */
bool probe(ibv_context *context)
{
    Domain domain(options.flags);

    domain.pd = ibv_alloc_pd(context);
    return domain.pd != nullptr;
}

/* A condition costs only itself. */
int close_twice(ibv_pd *pd)
{
    if (int refused = options.flags)
        return refused;
    ibv_dealloc_pd(pd);
    return ibv_dealloc_pd(pd);
}
