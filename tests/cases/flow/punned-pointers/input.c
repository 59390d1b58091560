#include <stdint.h>
#include <string.h>

void see(int value);
void unindexed(void (*callback)(int));
void register_notifier(void *notifier);

static void by_union(int n) { see(n); }
static void by_tagged_union(int n) { see(n); }
static void by_raw_member(int n) { see(n); }
static void by_cast(int n) { see(n); }
static void by_copy(int n) { see(n); }
static void by_void(int n) { see(n); }
static void by_arithmetic(int n) { see(n); }
static void never_punned(int n) { see(n); }
static void notified(int n) { see(n); }
static void handed(int n) { see(n); }
static void spare(int n) { (void)n; }

union either { struct { void (*first)(int); } a; void (*second)(int); };
union tagged { void (*first)(int); void (*second)(int); };
union raw { void (*function)(int); void *bits; };
struct cast_from { void (*run)(int); };
struct cast_to { void (*go)(int); };
struct copy_from { int tag; void (*run)(int); };
struct copy_to { long tag; void (*go)(int); };
struct void_from { long a, b; void (*run)(int); };
struct void_to { long c, d; void (*go)(int); };
struct plain { long a, b, c; void (*run)(int); };
static struct notifier { long a[5]; void (*call)(int); } notifier = {.call = notified};

static void call_untyped(void *object)
{
    ((struct void_to *)object)->go(2);
}

int main(void)
{
    union either either = {.a.first = by_union};
    either.a.first(1);
    either.second(2);

    union tagged tagged = {.second = spare};
    tagged.first = by_tagged_union;
    tagged.first(1);
    tagged.second(2);

    union raw raw = {by_raw_member};
    raw.function(1);
    ((void (*)(int))raw.bits)(2);

    struct cast_from cast = {by_cast};
    cast.run(1);
    ((struct cast_to *)&cast)->go(2);

    struct copy_from original = {0, by_copy};
    struct copy_to copy;
    memcpy(&copy, &original, sizeof copy);
    original.run(1);
    copy.go(2);

    struct void_from untyped = {.run = by_void};
    untyped.run(1);
    call_untyped(&untyped);

    by_arithmetic(1);
    ((void (*)(int))(~(~(uintptr_t)by_arithmetic)))(2);

    struct plain plain = {.run = never_punned};
    plain.run(1);

    register_notifier(&notifier);
    unindexed(handed);
    return 0;
}
