#include <pthread.h>

static pthread_mutex_t mutex;
int ready[5];

static void take(void) { pthread_mutex_lock(&mutex); pthread_mutex_unlock(&mutex); }
static void plain(void) { take(); }
void sure(void) { pthread_mutex_lock(&mutex); plain(); pthread_mutex_unlock(&mutex); }

static void take_too(void) { pthread_mutex_lock(&mutex); pthread_mutex_unlock(&mutex); }
static void idle(void) {}
static void (*const steps[])(void) = {idle, take_too};
void likely(int i) { pthread_mutex_lock(&mutex); steps[i](); pthread_mutex_unlock(&mutex); }

static void take_last(void) { pthread_mutex_lock(&mutex); pthread_mutex_unlock(&mutex); }
static void fourth(void) { if (ready[4]) take_last(); }
static void third(void) { if (ready[3]) fourth(); }
static void second(void) { if (ready[2]) third(); }
static void first(void) { if (ready[1]) second(); }
void unlikely(void) { pthread_mutex_lock(&mutex); first(); pthread_mutex_unlock(&mutex); }
