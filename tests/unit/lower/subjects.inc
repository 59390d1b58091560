/* Functions that lower_test.c both compiles and lowers. Their results depend on no order of
 * evaluation that C leaves open, and on no overflow of a signed number. */
// NOLINTBEGIN: odd code is the point
typedef unsigned long long u64;

#define SUBJECT(name) static u64 name(u64 a, u64 b)
#define MIN(x, y) ({ __auto_type x_ = (x); __auto_type y_ = (y); x_ < y_ ? x_ : y_; })
#define ONCE(x) (*(volatile __typeof__(x) *)&(x))
#define OUTER(p, type, member) \
    ({ void *p_ = (p); (type *)((char *)p_ - __builtin_offsetof(type, member)); })
#define REPORT(c) ({ int c_ = !!(c); if (__builtin_expect(c_, 0)) note(77); c_; })
#define REPEAT(start, test, step) for (start; test; step)

static u64 trail;

static u64 note(u64 step)
{
    trail = trail * 31 + step + 1;
    return step;
}

static void leave(int *step)
{
    note(*step);
}

static u64 digest(const void *bytes, unsigned long size)
{
    u64 sum = 0;
    for (const unsigned char *next = bytes; size--; next++)
        sum = sum * 131 + *next;
    return sum;
}

SUBJECT(conversions)
{
    signed char c = a;
    unsigned short s = b;
    _Bool t = a & 0x100;
    note(c < s), note(c < (unsigned)s), note((int)a < b), note(-s), note(~c), note(t + t);
    note((u64)c >> (b & 31)), note(c >> (b & 7)), note(c / (s | 1)), note(c % (s | 1));
    return (unsigned)c * s + (short)(a ^ b);
}

SUBJECT(compound_assignments)
{
    unsigned char c = a;
    short s = b;
    unsigned u = a;
    _Bool t = b & 1;
    note(c += 200), note(c >>= b & 3), note(s /= (unsigned)a | 1), note(c <<= 3), note(t += 2);
    note(u -= b), note(u *= c), note(c /= -3), note(s %= 7LL), note(t ^= 1), note(s |= a);
    note(c++), note(--c), note(t++), note(u--);
    return c + s + u + t;
}

SUBJECT(bit_fields)
{
    struct { unsigned low : 3; int : 2; int middle : 5; _Bool flag : 1; unsigned all : 32; } f = {a, b};
    note(f.low - 8 < 0), note(f.middle), note(f.low = b), note(f.low += 7), note(f.middle >>= 1);
    note(f.flag = a), note(f.low++), note(--f.low), note(f.all - 1 > 0), note(f.low /= -1);
    return f.low + f.middle + f.flag;
}

/* It spells offsetof through a null pointer, as old code does. */
__attribute__((no_sanitize("null", "alignment", "object-size"))) SUBJECT(constants)
{
    enum { NEGATIVE = -3, WIDE = 1ULL << 40 };
    static const int fixed = 6;
    note(-7 / 2), note(-7 % 2), note(-1 < 1U), note(-8 >> 1), note((unsigned char)0x1ff);
    note((_Bool)256), note('\377'), note(NEGATIVE), note(WIDE), note((int)(2.5 * 4));
    note(fixed * 2), note(0 && note(1)), note(2 || note(1)), note(0 ?: 5), note(~0U);
    note((u64) & ((struct { int x; short y[4]; } *)0)->y[2]), note(__builtin_bswap16(0x1234));
    return sizeof(note(9)) + __builtin_constant_p(3) + digest("a\0\n\\\"\1777", 8);
}

SUBJECT(short_circuits)
{
    note(note(a & 1) && note(b & 1)), note(note(a & 2) || !note(b & 2));
    if ((note(a & 4) || note(b & 4)) && !(note(a & 8) && note(b & 8)))
        note(100);
    if (a & 1 ? note(b & 2) : (note(3), b & 4))
        note(101);
    if ((unsigned char)(a << 7))
        note(102);
    note((int)note(a & 1) ?: b);
    return note(a & 3) ?: note(b);
}

SUBJECT(loops)
{
    unsigned i = 0, n = a & 7;
    for (; i < n;)
        note(i++);
    for (i = 2;; i++)
        if (note(i) > n)
            break;
    REPEAT(, i--, ) {
        if (i & b)
            continue;
        note(i);
    }
    REPEAT(i = 0, , note(++i))
        if (i == 3)
            break;
    do {
        if (n & 1)
            continue;
        note(n);
    } while (n--);
    return i;
}

SUBJECT(switches)
{
    switch ((signed char)a) {
    case -128 ... -2:
        note(1);
        __attribute__((fallthrough));
    default:
        note(2);
        break;
    case 0:
        if (b & 1) {
        case 1:
            note(3);
        }
    case 2 ... 3:
        switch (sizeof b) {
        case 4:
            return 4;
        case 8:
            note(8);
        }
    }
    return 0;
}

SUBJECT(gotos)
{
    if (a & 1)
        goto inside;
    if (0) {
    inside:
        note(1);
    }
again:
    if (note(b++ & 3))
        goto again;
    return ({ __label__ out; u64 r = 1; if (a & 2) goto out; r = 2; out: r; });
}

SUBJECT(cleanups)
{
    int first __attribute__((cleanup(leave))) = 1;
    for (int second __attribute__((cleanup(leave))) = 2; second < 6; second++) {
        int third __attribute__((__cleanup__(leave))) = 10 + second;
        if (second == (int)(a & 7))
            continue;
        if (second == (int)(b & 7))
            break;
        if (second == (int)(a >> 1 & 15))
            goto out;
        if (second == (int)(b >> 1 & 15))
            return trail;
    }
    note(({ int last __attribute__((cleanup(leave))) = 3; trail; }));
out:
    return trail;
}

struct nest {
    int id;
    union {
        struct { short low, high; };
        unsigned both;
    };
    char name[4];
    struct { int x, y; } points[3];
};

static const struct nest table[] = {
    1, 2, 3, "ab", 4, 5, 6,
    [1].points = {[0 ... 2] = {7, 8}, [1] = {.y = 9}},
    [2] = {.high = 1, {'x', 'y'}, .points[1].y = 2, 3, 4},
    {.both = 5, .name = {"z"}},
};

SUBJECT(initializers)
{
    struct nest local = {a, .low = b, 7, .points[2] = {a, 1}};
    short grid[3][3] = {[0 ... 1][1] = 4, [1][2] = a, 5, [2][1 ... 2] = 6};
    struct nest copies[2] = {local, (struct nest){.id = b}};
    int braced = {a};
    local = (struct nest){.id = local.low, .low = local.id};
    note(digest(table, sizeof table)), note(digest(grid, sizeof grid));
    note(digest(copies, sizeof copies)), note(digest(&local, sizeof local));
    return braced + (int[]){1, 2, 3, 4}[a & 3];
}

static struct nest nest_of(int id)
{
    return (struct nest){id, .name = "abc"};
}

static u64 second_of(const int numbers[4], u64 apply(u64))
{
    u64 second = apply(*++numbers);
    return second + (*apply)(numbers[1]);
}

SUBJECT(pointers)
{
    int numbers[4] = {a, b, 3, 4}, *p = numbers, *q = &numbers[3];
    struct nest nest = nest_of(a);
    *p++ = 9;
    note(q - p), note(*(q -= 2)), note((a & 3)[numbers]), note(*(1 + p)), note(p <= q);
    note(OUTER(&nest.high, struct nest, high)->id), note(nest_of(b).name[a & 3]);
    note(__builtin_offsetof(struct nest, points[a & 1].y));
    ONCE(nest.id) = b;
    numbers[0] = 0;
    note(numbers[numbers[0]] = 2);
    note(second_of(numbers, &note));
    return (u64)ONCE(nest.id) + (a & 1 ? nest : table[0]).id;
}

SUBJECT(selections)
{
    note(_Generic(a, int: note(1), u64: note(2), default: note(3)));
    note(_Generic((char)a, int: note(1), long: note(2), default: note(3)));
    note(_Generic(&b, const u64 *: 1, u64 *: 2));
    __builtin_choose_expr(sizeof a == 4, a, b) = 5;
    return __builtin_types_compatible_p(__typeof__(a), u64) + b;
}

SUBJECT(macro_locals)
{
    note(MIN(a++, MIN(b, 5U)));
    note(({ __auto_type old_ = a; a = 3; old_; }));
    if (REPORT(a > b || note(b & 1)))
        note(5);
    note(REPORT(b & 2)), note(!REPORT(0));
    return a;
}

#define SUBJECTS(each) \
    each(conversions) each(compound_assignments) each(bit_fields) each(constants) \
    each(short_circuits) each(loops) each(switches) each(gotos) each(cleanups) \
    each(initializers) each(pointers) each(selections) each(macro_locals)
// NOLINTEND
