#include <pthread.h>
#include <stdlib.h>

void see_held(void);
void see_not_surely_held(void);
void unindexed(void (*callback)(void));

static pthread_mutex_t big, other;
static struct {
    int (*leave)(pthread_mutex_t *);
} table = {pthread_mutex_unlock};

void through_member(void)
{
    pthread_mutex_lock(&big);
    table.leave(&big);
    see_not_surely_held();
}

static int compare(const void *a, const void *b)
{
    see_not_surely_held();
    pthread_mutex_unlock(&big);
    return a < b;
}

static void sort_with(int *items, int (*order)(const void *, const void *))
{
    qsort(items, 2, sizeof *items, order);
}

void in_comparison(int *items)
{
    pthread_mutex_lock(&big);
    sort_with(items, compare);
    see_not_surely_held();
}

static void leave(void)
{
    pthread_mutex_unlock(&big);
}

void in_unindexed_code(void)
{
    pthread_mutex_lock(&other);
    pthread_mutex_lock(&big);
    unindexed(leave);
    see_not_surely_held();
    pthread_mutex_unlock(&other);
}

static void harmless(void)
{
}

void harmless_callback(void)
{
    pthread_mutex_lock(&big);
    unindexed(harmless);
    see_held();
    pthread_mutex_unlock(&big);
}
