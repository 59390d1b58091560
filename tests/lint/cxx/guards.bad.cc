// A guard holds its mutex to the end of its scope, and always gives it back.
#include <infiniband/verbs.h>
#include <mutex>

void wait_under(std::unique_lock<std::mutex> &lock);

class Sender {
public:
    void retry()
    {
        std::unique_lock<std::mutex> lock(mutex_);
        count(); // BUG: double-lock
    }
    void wait()
    {
        std::unique_lock<std::mutex> lock(mutex_);
        wait_under(lock);
    }

private:
    void count()
    {
        std::lock_guard<std::mutex> lock(mutex_);
        sent_++;
    }
    std::mutex mutex_;
    int sent_ = 0;
};
