#include "courier/verbs_transport.h"

#include <cstring>

namespace courier::verbs {

VerbsTransport::VerbsTransport(ibv_context *context) : slots_(DEPTH * SLOT_BYTES)
{
    pd_.reset(created(ibv_alloc_pd(context), "no protection domain"));
    mr_.reset(created(ibv_reg_mr(pd_.get(), slots_.data(), slots_.size(), IBV_ACCESS_LOCAL_WRITE),
                      "no memory region"));
    cq_.reset(created(ibv_create_cq(context, DEPTH, nullptr, nullptr, 0), "no completion queue"));

    ibv_qp_init_attr init{};
    init.qp_type = IBV_QPT_RC;
    init.send_cq = init.recv_cq = cq_.get();
    init.cap.max_send_wr = DEPTH;
    init.cap.max_send_sge = 1;
    qp_.reset(created(ibv_create_qp(pd_.get(), &init), "no queue pair"));
}

void VerbsTransport::modify(ibv_qp_attr &attr, int mask)
{
    if (int error = ibv_modify_qp(qp_.get(), &attr, mask | IBV_QP_STATE))
        throw Error(strerror(error));
}

void VerbsTransport::connect(uint16_t remote_lid, uint32_t remote_qp)
{
    ibv_qp_attr attr{};

    attr.qp_state = IBV_QPS_INIT;
    attr.port_num = 1;
    modify(attr, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);

    attr.qp_state = IBV_QPS_RTR;
    attr.path_mtu = IBV_MTU_1024;
    attr.dest_qp_num = remote_qp;
    attr.ah_attr.dlid = remote_lid;
    attr.ah_attr.port_num = 1;
    attr.min_rnr_timer = 12;
    modify(attr, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                     IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);

    attr.qp_state = IBV_QPS_RTS;
    attr.timeout = 14;
    attr.retry_cnt = attr.rnr_retry = 6;
    modify(attr, IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                     IBV_QP_TIMEOUT);
}

void VerbsTransport::send(const void *data, size_t length, uint64_t ticket)
{
    if (length > SLOT_BYTES)
        throw Error("the message is too long");

    std::lock_guard<std::mutex> guard(mutex_);
    char *slot = slots_.data() + ticket % DEPTH * SLOT_BYTES;
    memcpy(slot, data, length);

    ibv_sge piece{reinterpret_cast<uintptr_t>(slot), static_cast<uint32_t>(length), mr_->lkey};
    ibv_send_wr request{}, *refused = nullptr;
    request.wr_id = ticket;
    request.opcode = IBV_WR_SEND;
    request.send_flags = IBV_SEND_SIGNALED;
    request.sg_list = &piece;
    request.num_sge = 1;
    if (int error = ibv_post_send(qp_.get(), &request, &refused))
        throw Error(strerror(error));
}

int VerbsTransport::progress(const Done &done)
{
    ibv_wc completions[DEPTH];
    const int count = ibv_poll_cq(cq_.get(), DEPTH, completions);

    if (count < 0)
        throw Error("the completion queue cannot be polled");
    for (int i = 0; i < count; i++) {
        if (completions[i].status != IBV_WC_SUCCESS)
            throw Error(ibv_wc_status_str(completions[i].status));
        done(completions[i].wr_id);
    }
    return count;
}

} // namespace courier::verbs
