/* Locks that are taken and released under one condition, or by a pair of wrappers. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct cq { pthread_spinlock_t lock; int number, is_lockless, count; };
struct qp { struct cq *send_cq, *recv_cq; };
void flush(struct cq *cq);

static void lock_cqs(struct qp *qp)
{
	if (qp->send_cq == qp->recv_cq) {
		pthread_spin_lock(&qp->send_cq->lock);
	} else {
		pthread_spin_lock(&qp->send_cq->lock);
		pthread_spin_lock(&qp->recv_cq->lock);
	}
}

static void unlock_cqs(struct qp *qp)
{
	if (qp->send_cq != qp->recv_cq)
		pthread_spin_unlock(&qp->recv_cq->lock);
	pthread_spin_unlock(&qp->send_cq->lock);
}

int qp_reset(struct qp *qp)
{
	lock_cqs(qp);
	flush(qp->send_cq);
	unlock_cqs(qp);
	return 0;
}

int cq_drain(struct cq *cq)
{
	if (!cq->is_lockless)
		pthread_spin_lock(&cq->lock);
	flush(cq);
	if (cq->count)
		return -1; /* BUG: lock-imbalance */
	if (!cq->is_lockless)
		pthread_spin_unlock(&cq->lock);
	return 0;
}

int cq_destroy(struct cq *cq)
{
	int ret = pthread_spin_lock(&cq->lock);

	if (ret)
		return ret;
	if (cq->count) {
		pthread_spin_unlock(&cq->lock);
		return -1;
	}
	free(cq);
	return 0;
}

int cq_try_drain(struct cq *cq)
{
	if (pthread_spin_trylock(&cq->lock) != EBUSY)
		flush(cq);
	pthread_spin_unlock(&cq->lock); /* BUG: lock-imbalance */
	return 1;
}
