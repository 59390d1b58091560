#include <pthread.h>

static pthread_spinlock_t lock;

void in_b(void)
{
    pthread_spin_lock(&lock);
    pthread_spin_unlock(&lock);
}

void given(pthread_mutex_t *any)
{
    pthread_mutex_lock(any);
    pthread_mutex_unlock(any);
}
