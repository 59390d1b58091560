#include "../uapi/abi.h"

#define EXPORT_SYMBOL(name) static void *const export_##name __attribute__((unused)) = name
#define GFP_KERNEL 0xcc0u
#define GFP_ATOMIC 0x820u
#define CAP_NET_RAW 13
#define EINVAL 22
#define ENOMEM 12
#define RDMA_NL_ADMIN_PERM 1

typedef unsigned __be32;

enum { RDMA_DRIVER_HARD = 1, RDMA_DRIVER_SOFT };

enum qp_flags {
    QP_SIGNALED = USER_SIGNALED,
    QP_FENCED = USER_FENCED,
    QP_LIVE = 4,
    QP_DRAINED = 8,
    QP_OLD = 16,
    QP_PAUSED = 32,
};

enum { QP_STOPPED = QP_PAUSED };

struct work_struct {
    void (*func)(struct work_struct *work);
};

struct qp_attr {
    int type;
    struct qp_cap {
        unsigned depth, width;
    } cap;
};

struct ib_cq {
    void (*comp_handler)(struct ib_cq *cq);
};

struct ib_device;

struct ib_device_ops {
    int driver_id;
    int (*create_qp)(struct ib_device *device, struct qp_attr *attr);
    int (*peek_cq)(struct ib_cq *cq);
    int (*drain)(struct ib_device *device);
};

struct ib_device {
    struct ib_device_ops ops;
    struct ib_cq *cq;
};

struct uapi_definition {
    int (*func_write)(struct ib_device *device, void *buffer);
};

struct rdma_nl_cbs {
    int (*doit)(struct ib_device *device);
    int flags;
};

struct udp_tunnel_sock_cfg {
    int (*encap_rcv)(void *data);
};

struct sock {
    void (*sk_data_ready)(struct sock *sock);
};

void *kmalloc(unsigned long size, unsigned flags);
void *vmalloc_user(unsigned long size);
unsigned long copy_from_user(void *to, const void *from, unsigned long size);
unsigned long copy_to_user(void *to, const void *from, unsigned long size);
_Bool capable(int capability);
_Bool schedule_work(struct work_struct *work);
void firmware_call(unsigned value);
void firmware_send(void *bytes, unsigned long size);
void set_up(void);

int ib_create_qp(struct ib_device *device, struct qp_attr *attr);
int ib_resize_cq(struct ib_cq *cq);
void *ib_new_request(unsigned gfp);
