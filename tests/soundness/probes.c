/* Runs a generated program many times, and checks each fact about a probe whenever it is called.
 *
 * The facts come on stdin, one a line: line, type, key and value, apart by tabs. Mutexes are
 * replaced by counters (with the linker's --wrap), so no order of locking blocks. */
#include "probes.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

__extension__ typedef __int128 wide_int;

enum {
    MAX_LINES = 20000,
    MAX_LOCKS = 256,
    RUNS = 1500,
    PROBES_PER_RUN = 600,
};

struct fact {
    struct fact *next;
    char type[32], key[128], value[1024];
    bool was_checked;
};

static struct fact *facts[MAX_LINES];
static unsigned checked, failures, fuel = PROBES_PER_RUN;
static jmp_buf out_of_fuel;
static uint64_t random_state = 1;
static int32_t *kept;
static const pthread_mutex_t *held[MAX_LOCKS];
static unsigned held_count;

static uint64_t next_random(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return random_state >> 32;
}

int64_t input(void)
{
    switch (next_random() % 4) {
    case 0:
        return (int64_t)(next_random() << 32 | next_random());
    case 1:
        return (int64_t)((UINT64_C(1) << next_random() % 64) - next_random() % 2);
    default:
        return (int64_t)(next_random() % 14) - 3;
    }
}

void keep(int32_t *pointer)
{
    kept = pointer;
}

void disturb(void)
{
    if (kept)
        *kept = (int32_t)input();
    g0.a = (int32_t)input();
    g1.in.x = (int16_t)input();
}

void call_back(void (*function)(void))
{
    function();
}

/* A scene has a weak definition. */
int replaced_outside(void);
int replaced_outside(void)
{
    return 0;
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_trylock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex);

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (held_count == MAX_LOCKS)
        longjmp(out_of_fuel, 1);
    held[held_count++] = mutex;
    return 0;
}

int __wrap_pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return next_random() % 2 ? __wrap_pthread_mutex_lock(mutex) : 16;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    for (unsigned i = 0; i < held_count; i++) {
        if (held[i] == mutex) {
            held[i] = held[--held_count];
            break;
        }
    }
    return 0;
}

/* A key that goes through a pointer can be checked only for its kind of lock. */
static bool is_held(const char *key)
{
    const char *names[] = {"&m0", "&m1", "&m2", "&g0.lock", "&g1.lock"};
    const pthread_mutex_t *locks[] = {&m0, &m1, &m2, &g0.lock, &g1.lock};
    const pthread_mutex_t *named = NULL;
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(key, names[i]))
            named = locks[i];
    for (unsigned i = 0; i < held_count; i++) {
        bool is_member = held[i] != &m0 && held[i] != &m1 && held[i] != &m2;
        if (named ? held[i] == named : is_member || !strstr(key, "lock"))
            return true;
    }
    return false;
}

static wide_int read_bound(const char **text)
{
    char *end;
    wide_int bound;
    if (**text == '(') {
        bound = strtoll(*text + 1, &end, 10);
        *text = end + 1;
    } else if (**text == 'p') {
        bound = UINT64_MAX - 4095;
        *text += strlen("ptr_max");
    } else if (**text == 's' || **text == 'u') {
        bound = (wide_int)1 << (strtol(*text + 1, &end, 10) - (**text == 's'));
        bound = strncmp(end, "min", 3) ? bound - 1 : -bound;
        *text = end + 3;
    } else {
        bound = strtoull(*text, &end, 10);
        *text = end;
    }
    return bound;
}

static bool is_within(wide_int value, const char *ranges)
{
    for (;; ranges++) {
        wide_int low = read_bound(&ranges);
        wide_int high = low;
        if (*ranges == '-') {
            ranges++;
            high = read_bound(&ranges);
        }
        if (low <= value && value <= high)
            return true;
        if (*ranges != ',')
            return false;
    }
}

static bool has_bits(uint64_t bits, const char *masks)
{
    char *end;
    uint64_t always = strtoull(masks, &end, 16);
    return (bits & always) == always && !(bits & ~strtoull(end + 1, NULL, 16));
}

static void judge(int line, struct fact *fact, bool holds, wide_int value)
{
    checked += !fact->was_checked;
    fact->was_checked = true;
    if (holds)
        return;
    printf("line %d: %s %s is said to be %s, but %" PRId64 " was seen\n", line, fact->type,
           fact->key, fact->value, (int64_t)value);
    fact->type[0] = '\0';
    failures++;
}

static void check_value(int line, const char *key, wide_int value, uint64_t bits)
{
    for (struct fact *fact = facts[line]; fact; fact = fact->next) {
        if (strcmp(fact->key, key) != 0)
            continue;
        if (!strcmp(fact->type, "PARAM_VALUE"))
            judge(line, fact, is_within(value, fact->value), value);
        else if (!strcmp(fact->type, "BIT_INFO"))
            judge(line, fact, has_bits(bits, fact->value), value);
    }
}

static void probe(int line, wide_int value, uint64_t bits)
{
    check_value(line, "value", value, bits);
    for (struct fact *fact = facts[line]; fact; fact = fact->next)
        if (!strcmp(fact->type, "LOCK2"))
            judge(line, fact, is_held(fact->key), held_count);
    if (!--fuel)
        longjmp(out_of_fuel, 1);
}

void see_signed(int line, int64_t value)
{
    probe(line, value, (uint64_t)value);
}

void see_unsigned(int line, uint64_t value)
{
    probe(line, value, value);
}

void see_int(int line, int32_t value)
{
    probe(line, value, (uint32_t)value);
}

void see_pointer(int line, const void *value)
{
    probe(line, (uintptr_t)value, (uintptr_t)value);
}

static void check_amount(int line, const char *type, size_t amount)
{
    for (struct fact *fact = facts[line]; fact; fact = fact->next)
        if (!strcmp(fact->key, "value") && !strcmp(fact->type, type))
            judge(line, fact, is_within(amount, fact->value), amount);
}

void see_text(int line, const char *value)
{
    check_amount(line, "STR_LEN", strlen(value));
    see_pointer(line, value);
}

void see_buffer(int line, const void *value, size_t size)
{
    check_amount(line, "BUF_SIZE", size);
    see_pointer(line, value);
}

#define CHECK_MEMBER(member) check_value(line, "value->" #member, value->member, 0)

void see_record(int line, const struct record *value)
{
    CHECK_MEMBER(a);
    CHECK_MEMBER(b);
    CHECK_MEMBER(c);
    CHECK_MEMBER(low);
    CHECK_MEMBER(high);
    CHECK_MEMBER(in.x);
    CHECK_MEMBER(in.y);
    CHECK_MEMBER(word);
    CHECK_MEMBER(bytes[0]);
    CHECK_MEMBER(bytes[1]);
    CHECK_MEMBER(list[0]);
    CHECK_MEMBER(list[1]);
    CHECK_MEMBER(list[2]);
    see_pointer(line, value);
}

static void run_once(void)
{
    fuel = PROBES_PER_RUN;
    held_count = 0;
    kept = NULL;
    if (!setjmp(out_of_fuel))
        run((int32_t)input(), (uint8_t)input(), input());
}

/* Before the constructors of the program. */
__attribute__((constructor(101))) static void read_facts(void)
{
    char text[2048];
    while (fgets(text, sizeof text, stdin)) {
        struct fact *fact = calloc(1, sizeof *fact);
        char *rest;
        long line = strtol(text, &rest, 10);
        if (!fact || line >= MAX_LINES ||
            sscanf(rest, "\t%31[^\t]\t%127[^\t]\t%1023[^\n]", fact->type, fact->key, fact->value) <
                2) {
            fprintf(stderr, "cannot read the fact: %s", text);
            exit(2);
        }
        fact->next = facts[line];
        facts[line] = fact;
    }
}

int main(void)
{
    for (unsigned i = 0; i < RUNS; i++)
        run_once();
    printf("%u facts checked\n", checked);
    return failures != 0;
}
