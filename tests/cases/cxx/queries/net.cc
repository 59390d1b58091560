#include "net.h"

namespace net {

void Pair::handle(int code)
{
    send(code);
    send("done");
}

void Pair::send(int code)
{
    sent_ += twice(code);
}

void Pair::send(const char *text)
{
    count += twice<long>(*text);
}

} // namespace net

namespace other {

struct Quiet final : net::Handler {
    void handle(int) override {}
};

void send(net::Handler &handler)
{
    handler.handle(7);
}

} // namespace other

static int ready = c_helper(1);
