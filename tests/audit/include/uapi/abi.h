struct create_cmd {
    unsigned depth, flags;
};

struct create_resp {
    unsigned handle;
};

enum { USER_SIGNALED = 1, USER_FENCED = 2 };
