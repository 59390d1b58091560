#include <pthread.h>

struct conn {
    pthread_mutex_t lock;
};

void mark(int where);

static pthread_mutex_t first, second;
static struct conn left, right;

static void under_both_callers(void) { mark(1); }
static void under_one_caller(void) { mark(2); }
static void under_different_objects(void) { mark(3); }

static void drops_and_retakes(pthread_mutex_t *lock)
{
    mark(4);
    pthread_mutex_unlock(lock);
    mark(5);
    pthread_mutex_lock(lock);
    mark(6);
}

static void may_drop(struct conn *conn, int drop)
{
    if (drop)
        pthread_mutex_unlock(&conn->lock);
    mark(7);
}

static void recurse(int depth)
{
    mark(8);
    if (depth)
        recurse(depth - 1);
}

static void *thread(void *unused)
{
    mark(9);
    return unused;
}

void one(struct conn *a, int n)
{
    pthread_t id;

    pthread_mutex_lock(&a->lock);
    under_both_callers();
    under_one_caller();
    recurse(n);
    pthread_create(&id, 0, thread, 0);
    may_drop(a, n);
}

void two(struct conn *b)
{
    pthread_mutex_lock(&b->lock);
    under_both_callers();
    pthread_mutex_unlock(&b->lock);
    under_one_caller();
}

void three(void)
{
    pthread_mutex_lock(&left.lock);
    under_different_objects();
    pthread_mutex_unlock(&left.lock);
    pthread_mutex_lock(&right.lock);
    under_different_objects();
    pthread_mutex_unlock(&right.lock);

    pthread_mutex_lock(&first);
    pthread_mutex_lock(&second);
    drops_and_retakes(&second);
    pthread_mutex_unlock(&second);
    pthread_mutex_unlock(&first);
}

static void each(void (*visit)(void)) { visit(); }
static void visited_under_lock(void) { mark(10); }
static void visited_without(void) { mark(11); }

void four(void)
{
    pthread_mutex_lock(&first);
    each(visited_under_lock);
    pthread_mutex_unlock(&first);
    each(visited_without);
}
