#include "abi.h"

#define NULL ((void *)0)

long write(int fd, const void *bytes, unsigned long count);
long read(int fd, void *bytes, unsigned long count);

struct ibv_context;

struct verbs_context_ops {
    void *(*create_qp)(struct ibv_context *context);
    int (*destroy_qp)(struct ibv_context *context);
    int (*destroy_cq)(struct ibv_context *context);
    int (*resize_cq)(struct ibv_context *context);
    int (*post_send)(struct ibv_context *context);
    int (*post_recv)(struct ibv_context *context);
};

/* The copy that inline functions call. */
struct ibv_context_ops {
    int (*post_send)(struct ibv_context *context);
    int (*post_recv)(struct ibv_context *context);
};

struct ibv_context {
    int fd, async_fd, driver;
    struct ibv_context_ops ops;
    struct verbs_context_ops private_ops;
};

void verbs_init_context(struct ibv_context *context, int driver);
void verbs_set_ops(struct ibv_context *context, const struct verbs_context_ops *ops);
int ibv_cmd_create_qp(struct ibv_context *context);
int ibv_cmd_destroy_qp(struct ibv_context *context);
int ibv_cmd_destroy_cq(struct ibv_context *context);
int ibv_cmd_resize_cq(struct ibv_context *context);
int ibv_cmd_query_port(struct ibv_context *context);

void *ibv_create_qp(struct ibv_context *context);
int ibv_destroy_qp(struct ibv_context *context);
int ibv_destroy_cq(struct ibv_context *context);
int __ibv_resize_cq(struct ibv_context *context, int checked);
#define ibv_resize_cq(context) __ibv_resize_cq(context, 1)

static inline int ibv_post_send(struct ibv_context *context)
{
    return context->ops.post_send(context);
}

static inline int ibv_post_recv(struct ibv_context *context)
{
    return context->ops.post_recv(context);
}
