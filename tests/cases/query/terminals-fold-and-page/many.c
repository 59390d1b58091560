#include <pthread.h>

pthread_mutex_t big;
void work(void);

void f1(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f2(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f3(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f4(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f5(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f6(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
void f7(void) { pthread_mutex_lock(&big); work(); pthread_mutex_unlock(&big); }
