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
