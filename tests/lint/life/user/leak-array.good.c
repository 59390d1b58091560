/* Queues are made in a loop, and unwound in another. */
#include <infiniband/verbs.h>

struct set {
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq[8];
};

int set_open(struct set *set, struct ibv_context *context, int count)
{
    int i;

    set->channel = ibv_create_comp_channel(context);
    if (!set->channel)
        return -1;
    if (count > 8)
        goto drop_channel;
    for (i = 0; i < count; i++) {
        set->cq[i] = ibv_create_cq(context, 8, NULL, set->channel, 0);
        if (!set->cq[i])
            goto unwind;
    }
    return 0;

unwind:
    while (i-- > 0)
        ibv_destroy_cq(set->cq[i]);
drop_channel:
    ibv_destroy_comp_channel(set->channel);
    return -1;
}

void set_close(struct set *set, int count)
{
    for (int i = 0; i < count; i++)
        ibv_destroy_cq(set->cq[i]);
    ibv_destroy_comp_channel(set->channel);
}
