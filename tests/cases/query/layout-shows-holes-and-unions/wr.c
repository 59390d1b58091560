typedef struct {
    char tag;
    int number;
} pair_t;

struct wr {
    char first;
    long id;
    unsigned a : 3, b : 9;
    union {
        int immediate;
        short key;
    };
    union {
        struct {
            long address;
            int rkey;
        } rdma;
        char raw[48];
    } op;
    pair_t pair;
    char last;
    long tail[];
} *request;

struct opaque *hidden;
