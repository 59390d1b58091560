// Sends one message over the first RDMA device, or to itself if there is none.
#include <cstdio>
#include <cstdlib>

#include "courier/verbs_transport.h"

namespace {

class Loopback final : public courier::Transport {
public:
    void send(const void *, size_t, uint64_t ticket) override { tickets_.push_back(ticket); }

    int progress(const Done &done) override
    {
        const int count = static_cast<int>(tickets_.size());

        for (uint64_t ticket : tickets_)
            done(ticket);
        tickets_.clear();
        return count;
    }

private:
    std::vector<uint64_t> tickets_;
};

void ping(courier::Transport &transport)
{
    bool has_left = false;

    transport.send("ping", 4, 1);
    while (!has_left)
        transport.progress([&has_left](uint64_t ticket) { has_left = ticket == 1; });
}

void ping_over(ibv_device *device, uint16_t lid, uint32_t qp)
{
    using namespace courier::verbs;
    Handle<ibv_context, ibv_close_device> context(created(ibv_open_device(device), "no device"));
    VerbsTransport transport(context.get());

    transport.connect(lid, qp);
    ping(transport);
}

} // namespace

int main(int argc, char **argv)
{
    std::unique_ptr<ibv_device *[], decltype(&ibv_free_device_list)> devices(
        ibv_get_device_list(nullptr), ibv_free_device_list);

    try {
        if (argc == 3 && devices && devices[0]) {
            ping_over(devices[0], atoi(argv[1]), atoi(argv[2]));
        } else {
            Loopback loopback;
            ping(loopback);
        }
    } catch (const courier::Error &error) {
        fprintf(stderr, "ping: %s\n", error.what());
        return 1;
    }
    return 0;
}
