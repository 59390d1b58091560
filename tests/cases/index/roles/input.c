enum status {
    GOOD,
    BAD,
    WORSE
};
#define LIMIT (4 + 4)
#define SET_ONCE(x, v) (*(volatile __typeof__(x) *)&(x) = (v))

struct completion {
    enum status status;
    union {
        int immediate;
        int key;
    };
    struct {
        int count[LIMIT];
    } inner;
    void (*done)(int);
};

void report(int value);
static const int table[] = {[BAD] = WORSE};
static struct completion first = {.status = GOOD, .done = report};

int handle(struct completion *c, int flags)
{
    int *key = &c->key;
    c->status = flags ? BAD : WORSE;
    c->inner.count[GOOD]++;
    SET_ONCE(c->immediate, LIMIT);
    c->done(LIMIT);
    if (flags & BAD || first.status == WORSE)
        report(table[*key]);
    switch (c->status) {
    case GOOD:
        return BAD;
    default:
        return flags & WORSE;
    }
}

#define STATUS_OF(c) ((c)->status)

int through_a_macro(struct completion *c)
{
    STATUS_OF(c) = GOOD;
    return STATUS_OF(c);
}
