#include <table.h>

enum { SMALL = 4, LARGE = 64 };
struct entry {
    union { int number; const char *text; } as;
    struct { unsigned used : 1; };
};
static struct table table;
static int wait_for(int seconds) { return seconds; }
int describe(int size) { return size + 1; }

#define PAIR(a, b) static int a(void) { return SMALL; } static int b(void) { return a() + LARGE; }
PAIR(first, second)

#ifdef WITH_LOG
static void log_entry(struct entry *entry) { describe(entry->as.number); }
#endif

static void add(struct entry *entry)
{
    static int count;
    table_enter(&table);
    entry->as.number = describe(LARGE) + count++;
    entry->used = 1;
    table_flush(&table);
    table_leave(&table);
}

int main(void)
{
    struct entry entry;
    add(&entry);
    return wait_for(second());
}
