// What every transport of the message layer offers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>

namespace courier {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Transport {
public:
    using Done = std::function<void(uint64_t ticket)>;

    virtual ~Transport() = default;
    // Queues a message. `progress` reports the ticket once the message has left.
    virtual void send(const void *data, size_t length, uint64_t ticket) = 0;
    virtual int progress(const Done &done) = 0;
};

} // namespace courier
