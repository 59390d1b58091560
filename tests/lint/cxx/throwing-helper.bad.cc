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
    ibv_port_attr port;
    require(ibv_query_port(context, 1, &port) == 0); // BUG: resource-leak
    ibv_close_device(context);
    return port.state;
}
