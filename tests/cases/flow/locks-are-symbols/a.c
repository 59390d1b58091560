#include <pthread.h>

static pthread_mutex_t lock;

void in_a(void)
{
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}
