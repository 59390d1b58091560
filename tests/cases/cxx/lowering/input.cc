#include <memory>
#include <mutex>

void note(int) noexcept;
void risk();

struct Part {
    explicit Part(int number) noexcept;
    Part(const Part &) noexcept;
    ~Part();
};

struct Whole : Part {
    Part first, second;
    int plain = 4;
    Whole() : Part(0), second(2), first(1) { risk(); }
    ~Whole() { note(plain); }
};

void scopes(bool early)
{
    Part outer(1);
    {
        Part inner(2);
        if (early)
            return;
    }
    (void)Part(3);
    note(4);
}

int catches(std::mutex &mutex)
{
    try {
        std::lock_guard<std::mutex> guard(mutex);
        risk();
    } catch (int code) {
        return code;
    }
    return 0;
}

void owns()
{
    std::unique_ptr<Part> owner(new Part(1));
    owner.reset();
}

int captures(int by_value, int &by_reference)
{
    auto add = [by_value, &by_reference] { by_reference += by_value; };
    add();
    return by_reference;
}

struct Task {
    int Task::*member;
    int read() { return this->*member; }
};
