/* A helper stores the result, and another reads it. */
#include <infiniband/verbs.h>

struct slot {
    struct ibv_mr *mr;
    uint32_t key;
    char bytes[64];
};

static void slot_pin(struct slot *slot, struct ibv_pd *pd)
{
    slot->mr = ibv_reg_mr(pd, slot->bytes, sizeof slot->bytes, 0);
}

static void slot_describe(struct slot *slot)
{
    slot->key = slot->mr->lkey;
}

int slot_open(struct slot *slot, struct ibv_pd *pd)
{
    slot_pin(slot, pd);
    if (!slot->mr)
        return -1;
    slot_describe(slot);
    return 0;
}
