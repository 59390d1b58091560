/* The ACME adapter: rings in host memory, and a doorbell register. */
#ifndef ACME_H
#define ACME_H

#include <linux/spinlock.h>
#include <rdma/ib_verbs.h>

#define ACME_RING_SIZE	256
#define ACME_MAX_INLINE	64

enum acme_opcode { ACME_OP_SEND = 1, ACME_OP_RECV, ACME_OP_RESET };
enum acme_syndrome { ACME_OK, ACME_TOO_LONG, ACME_BAD_OPCODE, ACME_TIMEOUT };

struct acme_entry {
	struct ib_cqe *cqe;
	u32 length;
	u8 opcode;
	u8 status;
};

struct acme_ring {
	spinlock_t lock;
	u32 head, tail;
	struct acme_entry entries[ACME_RING_SIZE];
};

struct acme_dev {
	struct ib_device ibdev;
	volatile u32 *doorbell;
};

struct acme_cq {
	struct ib_cq ibcq;
	struct acme_ring ring;
};

struct acme_qp {
	struct ib_qp ibqp;
	struct acme_ring sq, rq;
	u32 depth;
};

int acme_create_cq(struct ib_cq *cq, int entries);
int acme_poll_cq(struct ib_cq *cq, int num_entries, struct ib_wc *wc);
int acme_create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr);
int acme_destroy_qp(struct ib_qp *qp);
int acme_post_send(struct ib_qp *qp, const struct ib_send_wr *wr, const struct ib_send_wr **bad_wr);
int acme_post_recv(struct ib_qp *qp, const struct ib_recv_wr *wr, const struct ib_recv_wr **bad_wr);

#endif
