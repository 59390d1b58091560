int used(int value);
#define TWICE(value) (used(value) + used(value))

#ifdef NEVER
#define MODE 1
typedef struct {
    int (*hook)(int);
    union {
        int a, *b[2];
    };
    unsigned flag : 1;
} __packed context_t;
enum colour {
    RED = 1 << 2,
    GREEN
};
extern int counter;
static const char *names[] __read_mostly = {"a", "b"};
DEFINE_LOCK(lock)
int declared(void);
static int __init hidden(context_t *context)
#else
int shown(void)
#endif
{
#if 0
    return used(counter);
#endif
    return TWICE(1);
}
