/* The caller gets the object through a helper's constructor. */
#include <stdlib.h>
#include <string.h>
#include <infiniband/verbs.h>

struct buffer {
    struct ibv_mr *mr;
    void *memory;
};

static struct buffer *buffer_new(struct ibv_pd *pd, size_t size)
{
    struct buffer *buffer = malloc(sizeof *buffer + size);

    if (!buffer)
        return NULL;
    buffer->memory = buffer + 1;
    buffer->mr = ibv_reg_mr(pd, buffer->memory, size, 0);
    if (buffer->mr)
        return buffer;
    free(buffer);
    return NULL;
}

static void buffer_free(struct buffer *buffer)
{
    ibv_dereg_mr(buffer->mr);
    free(buffer);
}

int check_key(struct ibv_pd *pd, struct ibv_qp *qp)
{
    struct buffer *buffer = buffer_new(pd, 64);
    int ret = 0;

    if (!buffer)
        return -1;
    if (qp->state != IBV_QPS_RTS)
        ret = -1;
    buffer_free(buffer);
    return ret;
}
