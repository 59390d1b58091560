/* The verbs: what upper-layer protocols call and drivers implement. */
#ifndef IB_VERBS_H
#define IB_VERBS_H

#include <linux/kernel.h>
#include <linux/workqueue.h>

enum ib_wc_status {
	IB_WC_SUCCESS,
	IB_WC_LOC_LEN_ERR,
	IB_WC_LOC_QP_OP_ERR,
	IB_WC_WR_FLUSH_ERR = 5,
	IB_WC_RETRY_EXC_ERR = 12,
	IB_WC_GENERAL_ERR = 21,
};

enum ib_qp_type { IB_QPT_RC = 2, IB_QPT_UC, IB_QPT_UD };

enum ib_send_flags {
	IB_SEND_FENCE = 1,
	IB_SEND_SIGNALED = 1 << 1,
	IB_SEND_SOLICITED = 1 << 2,
	IB_SEND_INLINE = 1 << 3,
};

enum ib_poll_context {
	IB_POLL_SOFTIRQ,
	IB_POLL_WORKQUEUE,
	IB_POLL_UNBOUND_WORKQUEUE,
	IB_POLL_DIRECT,
};

struct ib_cq;
struct ib_device;
struct ib_wc;

struct ib_cqe {
	void (*done)(struct ib_cq *cq, struct ib_wc *wc);
};

struct ib_wc {
	union {
		u64 wr_id;
		struct ib_cqe *wr_cqe;
	};
	enum ib_wc_status status;
	u32 byte_len;
};

struct ib_send_wr {
	struct ib_cqe *wr_cqe;
	u32 length;
	int send_flags;
};

struct ib_recv_wr {
	struct ib_cqe *wr_cqe;
	u32 length;
};

struct ib_pd {
	struct ib_device *device;
	unsigned int flags;
};

struct ib_cq {
	struct ib_device *device;
	void *cq_context;
	int cqe;
	enum ib_poll_context poll_ctx;
	struct work_struct work;
};

struct ib_qp_init_attr {
	struct ib_cq *send_cq;
	struct ib_cq *recv_cq;
	enum ib_qp_type qp_type;
	u32 max_wr;
};

struct ib_qp {
	struct ib_device *device;
	struct ib_pd *pd;
	struct ib_cq *send_cq;
	struct ib_cq *recv_cq;
};

/* A driver leaves out what it cannot do. */
struct ib_device_ops {
	size_t size_ib_cq;
	size_t size_ib_qp;
	int (*create_cq)(struct ib_cq *cq, int entries);
	int (*poll_cq)(struct ib_cq *cq, int num_entries, struct ib_wc *wc);
	int (*create_qp)(struct ib_qp *qp, struct ib_qp_init_attr *attr);
	int (*destroy_qp)(struct ib_qp *qp);
	int (*post_send)(struct ib_qp *qp, const struct ib_send_wr *wr,
			 const struct ib_send_wr **bad_wr);
	int (*post_recv)(struct ib_qp *qp, const struct ib_recv_wr *wr,
			 const struct ib_recv_wr **bad_wr);
};

struct ib_device {
	const char *name;
	struct ib_device_ops ops;
};

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops);
int ib_register_device(struct ib_device *device, const char *name);

struct ib_pd *ib_alloc_pd(struct ib_device *device, unsigned int flags);
void ib_dealloc_pd(struct ib_pd *pd);
struct ib_cq *ib_alloc_cq(struct ib_device *device, void *context, int nr_cqe, int comp_vector,
			  enum ib_poll_context poll_ctx);
void ib_free_cq(struct ib_cq *cq);
void ib_cq_notify(struct ib_cq *cq);
struct ib_qp *ib_create_qp(struct ib_pd *pd, struct ib_qp_init_attr *attr);
int ib_destroy_qp(struct ib_qp *qp);
const char *ib_wc_status_msg(enum ib_wc_status status);

/**
 * ib_post_send - hand a request to a queue pair's send queue
 * @qp: the queue pair
 * @wr: the request
 * @bad_wr: set to the request if it is refused; may be NULL
 */
static inline int ib_post_send(struct ib_qp *qp, const struct ib_send_wr *wr,
			       const struct ib_send_wr **bad_wr)
{
	const struct ib_send_wr *ignored;

	return qp->device->ops.post_send(qp, wr, bad_wr ?: &ignored);
}

/**
 * ib_post_recv - give a queue pair a buffer for the next message
 * @qp: the queue pair
 * @wr: the request
 * @bad_wr: set to the request if it is refused; may be NULL
 */
static inline int ib_post_recv(struct ib_qp *qp, const struct ib_recv_wr *wr,
			       const struct ib_recv_wr **bad_wr)
{
	const struct ib_recv_wr *ignored;

	return qp->device->ops.post_recv(qp, wr, bad_wr ?: &ignored);
}

#endif
