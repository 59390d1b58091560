#include "../../../include/rdma/verbs.h"

struct header {
    __be32 address;
};

struct task {
    struct work_struct work;
    void (*run)(void);
};

struct soft_qp {
    struct ib_device *device;
    struct task send_task, receive_task;
    unsigned depth, address, flags, burst, offset;
    void *queue;
    struct create_resp reply;
};

static struct soft_qp *qp;

static void copy_at(unsigned address)
{
    firmware_call(address);
}

static void sender(void)
{
    qp->burst++;
    if (qp->flags & QP_LIVE || qp->flags & QP_STOPPED)
        qp->flags |= QP_DRAINED;
}

static void receiver(void)
{
    struct qp_attr attr = {0};

    copy_at(qp->address + 4);
    if (++qp->burst > 8)
        ib_create_qp(qp->device, &attr);
    qp->device->cq->comp_handler(qp->device->cq);
}

static void do_work(struct work_struct *work)
{
    ((struct task *)work)->run();
}

static void init_task(struct task *task, void (*run)(void))
{
    task->run = run;
    task->work.func = do_work;
}

static void start_task(struct task *task)
{
    schedule_work(&task->work);
}

static void queue_acknowledgement(void)
{
    start_task(&qp->send_task);
}

static void queue_request(const struct header *header)
{
    qp->address = header->address;
    start_task(&qp->receive_task);
}

static int soft_receive(void *data)
{
    queue_acknowledgement();
    queue_request(data);
    return 0;
}

static void soft_data_ready(struct sock *sock)
{
    set_up();
}

static unsigned rounded(unsigned count)
{
    return (count + 7) & ~7u;
}

static void *new_queue(unsigned *depth)
{
    unsigned size = rounded(*depth) * 64, spare = rounded(3);

    firmware_call(spare);
    return vmalloc_user(size);
}

static int soft_create_qp(struct ib_device *device, struct qp_attr *attr)
{
    if (attr->cap.depth > 1024)
        return -EINVAL;
    qp->depth = attr->cap.depth;
    qp->offset = 0;
    qp->reply.handle = 0;
    qp->queue = new_queue(&qp->depth);
    init_task(&qp->send_task, sender);
    init_task(&qp->receive_task, receiver);
    return qp->queue ? 0 : -ENOMEM;
}

void ib_set_device_ops(struct ib_device *device, const struct ib_device_ops *ops);

static const struct ib_device_ops soft_ops = {
    .driver_id = RDMA_DRIVER_SOFT,
    .create_qp = soft_create_qp,
};

void soft_register(struct ib_device *device, struct udp_tunnel_sock_cfg *tunnel, struct sock *sock)
{
    ib_set_device_ops(device, &soft_ops);
    tunnel->encap_rcv = soft_receive;
    sock->sk_data_ready = soft_data_ready;
}
