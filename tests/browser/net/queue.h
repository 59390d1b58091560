namespace net
{
enum class State {
    Idle,
    Busy
};
/** Anything that can post. */
class Queue
{
  public:
    virtual ~Queue()
    {
    }
    virtual int post(int count) = 0;
    int post(const char *text)
    {
        return post(text ? 1 : 0);
    }
    bool operator==(const Queue &other) const
    {
        return depth == other.depth;
    }
    static int made;
    struct Stats {
        int posts;
    };

  protected:
    int depth = 0;
};

/** Its destructor is spelled like the suffix of a key. */
class face : public Queue
{
  public:
    explicit face(int size);
    ~face() override;
    int post(int count) override;
    int operator()(int count)
    {
        return post(count);
    }

  private:
    long serial;
    State state;
};

template <typename T> struct Box {
    T item;
    T get() const
    {
        return item;
    }
};
} // namespace net
