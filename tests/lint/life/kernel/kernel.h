/* The little of the kernel's interfaces that these tests use. */
#define NULL ((void *)0)
#define ENOMEM 12
#define EINVAL 22

static inline void *ERR_PTR(long error)
{
    return (void *)error;
}

static inline long PTR_ERR(const void *pointer)
{
    return (long)pointer;
}

static inline int IS_ERR(const void *pointer)
{
    return (unsigned long)pointer >= (unsigned long)-4095;
}

void *kzalloc(unsigned long size, unsigned flags);
void kfree(const void *memory);

struct kref {
    int count;
};

int kref_put(struct kref *kref, void (*release)(struct kref *kref));

struct ib_device;

struct ib_pd {
    unsigned local_dma_lkey;
};

struct ib_cq {
    int cqe;
};

struct ib_qp {
    struct ib_pd *pd;
    struct ib_cq *send_cq, *recv_cq;
};

struct ib_qp_init_attr {
    struct ib_cq *send_cq, *recv_cq;
};

struct rdma_cm_id {
    struct ib_device *device;
    struct ib_qp *qp;
};

struct ib_pd *__ib_alloc_pd(struct ib_device *device, unsigned flags, const char *caller);
#define ib_alloc_pd(device, flags) __ib_alloc_pd(device, flags, "test")
void ib_dealloc_pd(struct ib_pd *pd);
struct ib_cq *ib_alloc_cq_any(struct ib_device *device, void *owner, int size, int context);
void ib_free_cq(struct ib_cq *cq);
void ib_destroy_cq(struct ib_cq *cq);
struct ib_cq *ib_cq_pool_get(struct ib_device *device, unsigned size, int vector, int context);
void ib_cq_pool_put(struct ib_cq *cq, unsigned size);
int ib_destroy_qp(struct ib_qp *qp);

struct rdma_cm_id *__rdma_create_kernel_id(void *owner);
#define rdma_create_id(owner) __rdma_create_kernel_id(owner)
void rdma_destroy_id(struct rdma_cm_id *id);
int rdma_listen(struct rdma_cm_id *id, int backlog);
int rdma_create_qp(struct rdma_cm_id *id, struct ib_pd *pd, struct ib_qp_init_attr *attr);
void rdma_destroy_qp(struct rdma_cm_id *id);
