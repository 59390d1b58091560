/* A region is registered anew. */
#include <string.h>
#include <infiniband/verbs.h>

struct buffer {
    struct ibv_pd *pd;
    struct ibv_mr *mr;
    uint32_t key;
};

int buffer_move(struct buffer *buffer, void *memory, size_t size)
{
    ibv_dereg_mr(buffer->mr);
    buffer->mr = ibv_reg_mr(buffer->pd, memory, size, 0);
    if (!buffer->mr)
        return -1;
    buffer->key = buffer->mr->lkey;
    return 0;
}
