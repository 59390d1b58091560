/* The flag that switches locking on is forgotten across a call, inside an inline. */
#include <pthread.h>

struct library { int is_threaded, pending; pthread_mutex_t lock; };
extern struct library library;
void enqueue(struct library *library, int request);

static inline void lock(void)
{
	if (library.is_threaded)
		pthread_mutex_lock(&library.lock);
}

void unlock(void)
{
	if (library.is_threaded)
		pthread_mutex_unlock(&library.lock);
	while (library.pending)
		enqueue(&library, 0);
}

void send_now(int request)
{
	lock();
	while (request--)
		enqueue(&library, request);
	unlock();
}

static inline void post_locked(int request)
{
	lock();
	enqueue(&library, request);
	unlock();
	send_now(request);
}

void post(int request)
{
	post_locked(request);
}
