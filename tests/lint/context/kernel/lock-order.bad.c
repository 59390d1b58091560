#include <kernel.h>

struct conn { struct mutex mutex; struct rdma_cm_id *id; int state; };
struct cq { spinlock_t lock; int count; };
struct qp { spinlock_t lock; struct cq *cq; };

static void cq_add(struct cq *cq)
{
	spin_lock(&cq->lock);
	cq->count++;
	spin_unlock(&cq->lock);
}

void qp_complete(struct qp *qp)
{
	spin_lock(&qp->lock);
	cq_add(qp->cq);
	spin_unlock(&qp->lock);
}

void qp_flush(struct qp *qp)
{
	spin_lock(&qp->lock);
	cq_add(qp->cq);
	cq_add(qp->cq);
	spin_unlock(&qp->lock);
}

void qp_detach(struct qp *qp)
{
	spin_lock(&qp->cq->lock);
	spin_lock(&qp->lock); /* BUG: lock-order-inversion */
	qp->cq->count = 0;
	spin_unlock(&qp->cq->lock);
	spin_unlock(&qp->lock);
}

static int handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct conn *conn = id->context;

	mutex_lock(&conn->mutex);
	conn->state = event->event;
	mutex_unlock(&conn->mutex);
	return 0;
}

void conn_adopt(struct conn *conn)
{
	conn->id->event_handler = handler;
}

void conn_close(struct conn *conn)
{
	mutex_lock(&conn->mutex);
	conn->state = -1;
	rdma_destroy_id(conn->id); /* BUG: lock-order-inversion */
	mutex_unlock(&conn->mutex);
}
