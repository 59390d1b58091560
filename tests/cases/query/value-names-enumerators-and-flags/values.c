enum status {
    OK,
    LENGTH_ERROR,
    RETRY_ERROR = 12,
    GAVE_UP = RETRY_ERROR,
    BROKEN = -5
};
enum state {
    RESET,
    INIT,
    READY
};
typedef enum {
    LOCAL_WRITE = 1 << 0,
    REMOTE_WRITE = 1 << 1,
    ANY_WRITE = LOCAL_WRITE | REMOTE_WRITE,
    BIND = 1 << 4,
    HIGH = 1 << 31,
} access_t;

struct completion {
    enum status status;
    int length;
};

const char *const messages[] = {
    [RETRY_ERROR] = "retry counter exceeded",
};
