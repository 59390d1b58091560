#include <infiniband/verbs.h>
#include <stdlib.h>

static struct slot {
    char head[16], body[240];
} slots[16];

struct ibv_mr *all_slots(struct ibv_pd *pd)
{
    return ibv_reg_mr(pd, &slots[0], sizeof slots, IBV_ACCESS_LOCAL_WRITE);
}

struct ibv_mr *from_the_first_member(struct ibv_pd *pd, struct slot *slot)
{
    return ibv_reg_mr(pd, slot->head, sizeof *slot, IBV_ACCESS_LOCAL_WRITE);
}

struct ibv_mr *second_half(struct ibv_pd *pd)
{
    char *area = malloc(1024);

    return area ? ibv_reg_mr(pd, area + 512, 512, IBV_ACCESS_LOCAL_WRITE) : NULL;
}
