#include <pthread.h>

struct id {
    pthread_mutex_t lock;
    struct id *child;
};

void mark(void);
int coin(void);
static pthread_mutex_t spare;

/* Whichever of the two is analysed first, the lock does not outlive destroy(). */
void destroy(struct id *id);

void unlock_and_free(struct id *id)
{
    pthread_mutex_unlock(&id->lock);
    if (id->child)
        destroy(id->child);
}

void destroy(struct id *id)
{
    pthread_mutex_lock(&id->lock);
    unlock_and_free(id);
    mark();
}

void enters_at_the_unlock(struct id *id)
{
    pthread_mutex_lock(&id->lock);
    unlock_and_free(id);
    mark();
}

void enters_at_the_lock(struct id *id)
{
    destroy(id);
    mark();
}

static void may_lock(void)
{
    if (coin())
        pthread_mutex_lock(&spare);
}

static void direct_caller(void)
{
    may_lock();
    mark();
}

void further_up(void)
{
    direct_caller();
    mark();
}

static int lock_or_fail(struct id *id) { return pthread_mutex_trylock(&id->lock) ? -1 : 0; }
static int wrapper(struct id *id) { return lock_or_fail(id); }

void told_by_the_result(struct id *id)
{
    if (wrapper(id) == 0)
        mark();
}

static void lock_pair(struct id *a, struct id *b)
{
    pthread_mutex_lock(&a->lock);
    if (a != b)
        pthread_mutex_lock(&b->lock);
}

static void unlock_pair(struct id *a, struct id *b)
{
    if (a != b)
        pthread_mutex_unlock(&b->lock);
    pthread_mutex_unlock(&a->lock);
}

void under_and_after_a_pair(struct id *a, struct id *b)
{
    lock_pair(a, b);
    mark();
    unlock_pair(a, b);
    mark();
}

static void unlocks_spare(void) { pthread_mutex_unlock(&spare); }
void (*hook)(void) = unlocks_spare; /* other code may store another */

void after_a_hook(void)
{
    pthread_mutex_lock(&spare);
    hook();
    mark();
}

void a_variable_is_no_member(struct id *id)
{
    pthread_mutex_lock(&id->lock);
    unlocks_spare();
    mark();
}
