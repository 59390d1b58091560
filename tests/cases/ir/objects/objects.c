typedef unsigned int be32;

struct ops {
    const char *name;
    unsigned mode : 3, ready : 1;
    union {
        int (*open)(void);
        be32 key;
    };
    const int *limits;
    struct { short low, high; } ranges[2];
};

enum { MODE_FAST = 2 };

static int open_it(void)
{
    const int one = 1; static int calls = one;
    return calls++;
}

const struct ops table = {
    "fast", MODE_FAST,
    .open = open_it,
    .limits = (const int[]){1, sizeof(struct ops) > 8 ? 2 : 3},
    .ranges = {[0 ... 1] = {1, 2}, [1] = {.high = 9}},
};

int broken(int n)
{
    return n + open_it(1, 2).missing;
}
