#include <infiniband/verbs.h>
#include <stdlib.h>

static char ring[256];

struct ibv_mr *too_long(struct ibv_pd *pd)
{
    return ibv_reg_mr(pd, ring, 4096, IBV_ACCESS_LOCAL_WRITE); /* BUG: buffer-overrun */
}

struct ibv_mr *from_the_middle(struct ibv_pd *pd)
{
    char *area = malloc(1024);

    if (!area)
        return NULL;
    return ibv_reg_mr(pd, area + 512, 1024, IBV_ACCESS_LOCAL_WRITE); /* BUG: buffer-overrun */
}

int past_the_buffer(struct ibv_qp *qp, uint32_t key)
{
    struct ibv_sge piece = {(uintptr_t)ring, 512, key};
    struct ibv_recv_wr wr = {.sg_list = &piece, .num_sge = 1}, *bad;

    return ibv_post_recv(qp, &wr, &bad); /* BUG: buffer-overrun */
}

int past_the_region(struct ibv_pd *pd, struct ibv_qp *qp, void *area, struct ibv_mr **out)
{
    struct ibv_mr *mr = *out = ibv_reg_mr(pd, area, 64, IBV_ACCESS_LOCAL_WRITE);

    if (!mr)
        return -1;
    struct ibv_sge piece = {(uintptr_t)area, 128, mr->lkey};
    struct ibv_recv_wr wr = {.sg_list = &piece, .num_sge = 1}, *bad;

    return ibv_post_recv(qp, &wr, &bad); /* BUG: buffer-overrun */
}
