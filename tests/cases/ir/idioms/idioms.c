/* The shapes that the kernel's macros have. */
#define EINVAL 22
#define BIT(n) (1UL << (n))
#define F_WAIT BIT(2)
#define F_IO 8
#define unlikely(x) __builtin_expect(!!(x), 0)
#define BUILD_CHECK(c) \
    do { extern void failed(void) __attribute__((error("for " #c))); if (!(c)) failed(); } while (0)
#define ONCE(x) ({ BUILD_CHECK(sizeof(x) <= sizeof "\"12345"); *(const volatile typeof(x) *)&(x); })
#define outer(p, T, m) ({ void *at = (void *)(p); (T *)(at - __builtin_offsetof(T, m)); })
#define WARN_ON(c) ({ int hit = !!(c); if (unlikely(hit)) asm volatile("ud2" : : "i"(1)); unlikely(hit); })
#define log2(n) (__builtin_constant_p(n) ? 63 - __builtin_clzll(n) : slow_log2(n))
#define hold(l) struct lock *held __attribute__((cleanup(drop))) = take(l)
#define CALL(object, operation) (object)->operation(object)
#define post(c) post(c, F_IO)

struct lock { int taken; };
struct conn { long id; struct lock lock; int state; int (*poll)(struct conn *); };

int slow_log2(unsigned long n);
int (post)(struct conn *conn, int flags);
struct lock *take(struct lock *lock);
void drop(struct lock **lock);
_Noreturn void die(void);

int idioms(struct lock *lock, unsigned n)
{
    struct conn *conn = outer(lock, struct conn, lock);

    if (WARN_ON(!lock || n > log2(64)))
        return -EINVAL;
    hold(lock);
    if (unlikely(ONCE(conn->state) & (F_WAIT | F_IO)))
        die();
    if (0)
        post(conn);
    (void)conn->poll(conn /* itself */);
    for (; n;)
        asm goto("" : "=r"(n) : "m"(*conn) : "memory" : out);
    CALL(conn, poll);
out:
    return log2(n);
}
