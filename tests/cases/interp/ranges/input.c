enum colour { RED = 1, GREEN = 2, BLUE = 4 };
void see(int value);
void see_wide(unsigned long value);
void see_pointer(void *value);
int input(void);

#define likely(x) __builtin_expect(!!(x), 1)
#define min(a, b) ({ typeof(a) a_ = (a); typeof(b) b_ = (b); a_ < b_ ? a_ : b_; })
static inline _Bool IS_ERR(const void *p) { return (unsigned long)p >= (unsigned long)-4095; }
static inline long PTR_ERR(const void *p) { return (long)p; }
static const short sizes[] = {256, 512, 1024};

void conditions(int x, unsigned char byte, unsigned n)
{
    if (likely(x > 3 && x != 7 && x <= 10))
        see(x);
    see(byte + 1);
    see((unsigned char)(byte | 0xf0) + 16);
    see_wide(min(n, 64U));
    if (n - 10 < 5)
        see(n);
    if (x < 0)
        see_wide(x);
}

void switches(int x)
{
    switch (x) {
    case 1:
    case 5 ... 7:
        see(x);
        break;
    case 0:
        return;
    default:
        see(x);
    }
}

void flags(int x)
{
    int mask = RED;
    if (x)
        mask |= BLUE;
    see(mask);
    see(x & 0x30);
    see(x ? GREEN : BLUE);
}

void loops(int n)
{
    for (int i = 0; i < 16; i++)
        see(i);
    for (int i = 8; i > 0; i--)
        see(i);
    int state = 0;
    while (input())
        state = 3;
    see(state);
    see(sizes[n]);
}

void errors(void *p)
{
    if (IS_ERR(p))
        see(PTR_ERR(p));
    else if (p)
        see_pointer(p);
}

void correlated(int x)
{
    int ret = 0;
    if (x < 0 || x > 9)
        ret = -22;
    input();
    if (!ret)
        see(x);
}

void differences(unsigned char length, unsigned char used)
{
    if (length > used)
        see(length - used);
    see(length * 256);
}

void built_ins(unsigned short count, unsigned long size)
{
    unsigned long bytes;
    unsigned char small;
    see(__builtin_mul_overflow(count, 8, &bytes));
    if (!__builtin_add_overflow(count, 200, &small))
        see(small);
    see_wide(__builtin_bswap32(size & 0xff));
}
