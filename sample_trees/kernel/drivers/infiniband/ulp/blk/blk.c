/* An upper-layer protocol: block requests over a reliable connection. */
#define KBUILD_MODNAME "ib_blk"
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/mutex.h>
#include <rdma/rdma_cm.h>

#define BLK_QUEUE_DEPTH	32
#define BLK_BLOCK_SIZE	512

enum blk_state { BLK_IDLE, BLK_CONNECTING, BLK_UP, BLK_DOWN };

struct blk_conn {
	struct mutex state_mutex;
	enum blk_state state;
	struct rdma_cm_id *cm_id;
	struct ib_pd *pd;
	struct ib_cq *cq;
	struct ib_qp *qp;
	struct ib_cqe send_cqe, recv_cqe;
	struct work_struct error_work;
	u64 bytes_received;
};

static void blk_set_state(struct blk_conn *conn, enum blk_state state)
{
	mutex_lock(&conn->state_mutex);
	conn->state = state;
	mutex_unlock(&conn->state_mutex);
}

static void blk_error_work(struct work_struct *work)
{
	blk_set_state(container_of(work, struct blk_conn, error_work), BLK_DOWN);
}

static void blk_recv_done(struct ib_cq *cq, struct ib_wc *wc);

static int blk_post_recv(struct blk_conn *conn)
{
	struct ib_recv_wr wr = { .wr_cqe = &conn->recv_cqe, .length = BLK_BLOCK_SIZE };

	conn->recv_cqe.done = blk_recv_done;
	return ib_post_recv(conn->qp, &wr, NULL);
}

static void blk_recv_done(struct ib_cq *cq, struct ib_wc *wc)
{
	struct blk_conn *conn = cq->cq_context;

	if (unlikely(wc->status != IB_WC_SUCCESS)) {
		if (wc->status != IB_WC_WR_FLUSH_ERR)
			pr_err("receive failed: %s (%d)\n", ib_wc_status_msg(wc->status), wc->status);
		schedule_work(&conn->error_work);
		return;
	}
	conn->bytes_received += wc->byte_len;
	if (blk_post_recv(conn))
		schedule_work(&conn->error_work);
}

static void blk_send_done(struct ib_cq *cq, struct ib_wc *wc)
{
	if (wc->status == IB_WC_RETRY_EXC_ERR)
		blk_set_state(cq->cq_context, BLK_DOWN); /* BUG: sleep-in-atomic */
}

static int blk_create_queues(struct blk_conn *conn, struct ib_device *device)
{
	struct ib_qp_init_attr attr = { .qp_type = IB_QPT_RC, .max_wr = BLK_QUEUE_DEPTH };
	int ret;

	conn->pd = ib_alloc_pd(device, 0);
	if (IS_ERR(conn->pd))
		return PTR_ERR(conn->pd);
	conn->cq = ib_alloc_cq(device, conn, 2 * BLK_QUEUE_DEPTH, 0, IB_POLL_SOFTIRQ);
	if (IS_ERR(conn->cq)) {
		ret = PTR_ERR(conn->cq);
		goto free_pd;
	}
	attr.send_cq = conn->cq;
	attr.recv_cq = conn->cq;
	conn->qp = ib_create_qp(conn->pd, &attr);
	if (IS_ERR(conn->qp)) {
		ret = PTR_ERR(conn->qp);
		goto free_cq;
	}
	return 0;

free_cq:
	ib_free_cq(conn->cq);
free_pd:
	ib_dealloc_pd(conn->pd);
	return ret;
}

static int blk_cm_handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct rdma_conn_param param = { .retry_count = 7, .rnr_retry_count = 7 };
	struct blk_conn *conn = id->context;

	switch (event->event) {
	case RDMA_CM_EVENT_ADDR_RESOLVED:
		if (blk_create_queues(conn, id->device) || rdma_connect_locked(id, &param))
			blk_set_state(conn, BLK_DOWN);
		break;
	case RDMA_CM_EVENT_ESTABLISHED:
		blk_set_state(conn, blk_post_recv(conn) ? BLK_DOWN : BLK_UP);
		break;
	default:
		blk_set_state(conn, BLK_DOWN);
	}
	return 0;
}

int blk_connect(struct blk_conn *conn, u32 address)
{
	int ret;

	INIT_WORK(&conn->error_work, blk_error_work);
	mutex_lock(&conn->state_mutex);
	conn->state = BLK_CONNECTING;
	conn->cm_id = rdma_create_id(&init_net, blk_cm_handler, conn, RDMA_PS_TCP, IB_QPT_RC);
	mutex_unlock(&conn->state_mutex);
	if (IS_ERR(conn->cm_id))
		return PTR_ERR(conn->cm_id);

	ret = rdma_resolve_addr(conn->cm_id, address, 1000);
	if (ret)
		rdma_destroy_id(conn->cm_id);
	return ret;
}

int blk_write(struct blk_conn *conn, u32 blocks)
{
	struct ib_send_wr wr = {
		.wr_cqe = &conn->send_cqe,
		.length = min(blocks, 8u) * BLK_BLOCK_SIZE,
		.send_flags = IB_SEND_SIGNALED | IB_SEND_SOLICITED,
	};

	if (conn->state != BLK_UP)
		return -EIO;
	conn->send_cqe.done = blk_send_done;
	return ib_post_send(conn->qp, &wr, NULL);
}

void blk_disconnect(struct blk_conn *conn)
{
	ib_destroy_qp(conn->qp);
	cancel_work_sync(&conn->error_work);
	ib_free_cq(conn->cq);
	ib_dealloc_pd(conn->pd);
	rdma_destroy_id(conn->cm_id);
}
