/* The wrapper takes the spinlock only if this thread does not own it yet. */
#include <pthread.h>
struct nesting { pthread_spinlock_t spin; pthread_t owner; int depth; };
static void enter(struct nesting *n)
{
	pthread_t me = pthread_self();
	if (n->owner != me) {
		pthread_spin_lock(&n->spin);
		n->owner = me;
	}
	n->depth++;
}
static void leave(struct nesting *n)
{
	if (--n->depth == 0) {
		n->owner = 0;
		pthread_spin_unlock(&n->spin);
	}
}
void drop_waiting(struct nesting *n, int *waiting) { enter(n); *waiting = 0; leave(n); }
void hang_up(struct nesting *n, int *waiting) { enter(n); drop_waiting(n, waiting); leave(n); }
