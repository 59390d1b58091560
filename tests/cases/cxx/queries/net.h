#pragma once
extern "C" int c_helper(int);

namespace net {

struct Handler {
    virtual void handle(int code) = 0;
    virtual ~Handler() = default;
    int handled = 0;
};

struct Counter {
    long count = 0;
};

class Pair : public Handler, public Counter {
public:
    void handle(int code) override;
    void send(int code);
    void send(const char *text);

private:
    int sent_ = 0;
};

template <class T> T twice(T value)
{
    return value + c_helper(2);
}

} // namespace net
