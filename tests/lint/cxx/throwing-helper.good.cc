// An exception from a callee passes the release by.
#include <infiniband/verbs.h>
#include <memory>
#include <stdexcept>

static void require(bool holds)
{
    if (!holds)
        throw std::runtime_error("failed");
}

int port_state(ibv_device *device)
{
    ibv_context *context = ibv_open_device(device);
    require(context != nullptr);
    std::shared_ptr<ibv_context> closer(context, [](ibv_context *c) { ibv_close_device(c); });
    ibv_port_attr port;
    require(ibv_query_port(context, 1, &port) == 0);
    return port.state;
}
