/* The connection manager. */
#ifndef RDMA_CM_H
#define RDMA_CM_H

#include <rdma/ib_verbs.h>

enum rdma_cm_event_type {
	RDMA_CM_EVENT_ADDR_RESOLVED,
	RDMA_CM_EVENT_REJECTED = 8,
	RDMA_CM_EVENT_ESTABLISHED,
	RDMA_CM_EVENT_DISCONNECTED,
};

enum rdma_ucm_port_space { RDMA_PS_TCP = 0x0106, RDMA_PS_UDP = 0x0111 };

struct rdma_cm_event {
	enum rdma_cm_event_type event;
	int status;
};

struct rdma_conn_param {
	u8 retry_count;
	u8 rnr_retry_count;
};

struct net;
struct rdma_cm_id;

typedef int (*rdma_cm_event_handler)(struct rdma_cm_id *id, struct rdma_cm_event *event);

struct rdma_cm_id {
	struct ib_device *device;
	void *context;
	rdma_cm_event_handler event_handler;
	enum rdma_ucm_port_space ps;
	enum ib_qp_type qp_type;
};

extern struct net init_net;

struct rdma_cm_id *__rdma_create_kernel_id(struct net *net, rdma_cm_event_handler event_handler,
					   void *context, enum rdma_ucm_port_space ps,
					   enum ib_qp_type qp_type, const char *caller);

/**
 * rdma_create_id - make one end of a connection
 *
 * The handler is called with the id's handler_mutex held.
 */
#define rdma_create_id(net, event_handler, context, ps, qp_type) \
	__rdma_create_kernel_id(net, event_handler, context, ps, qp_type, KBUILD_MODNAME)

void rdma_destroy_id(struct rdma_cm_id *id);
int rdma_resolve_addr(struct rdma_cm_id *id, u32 address, unsigned long timeout_ms);
int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *param);
int rdma_connect_locked(struct rdma_cm_id *id, struct rdma_conn_param *param);

#endif
