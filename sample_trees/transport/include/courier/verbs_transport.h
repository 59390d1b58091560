// The transport over a reliable connected queue pair.
#pragma once

#include <mutex>
#include <vector>

#include "courier/handles.h"

namespace courier::verbs {

class VerbsTransport final : public Transport {
public:
    explicit VerbsTransport(ibv_context *context);

    void connect(uint16_t remote_lid, uint32_t remote_qp);
    void send(const void *data, size_t length, uint64_t ticket) override;
    int progress(const Done &done) override;

private:
    static constexpr int DEPTH = 16;
    static constexpr size_t SLOT_BYTES = 4096;

    void modify(ibv_qp_attr &attr, int mask);

    std::mutex mutex_;
    std::vector<char> slots_;
    Pd pd_;
    Mr mr_;
    Qp qp_;
    Cq cq_; // BUG: members die last to first, so the CQ goes while the QP still uses it.
};

} // namespace courier::verbs
