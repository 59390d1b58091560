/* The destructor knows nothing of one member. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct peer {
    struct ibv_mr *mr;
    struct ibv_ah *ah;
    char bytes[64];
};

struct peer *peer_new(struct ibv_pd *pd, struct ibv_ah_attr *route)
{
    struct peer *peer = malloc(sizeof *peer);

    if (!peer)
        return NULL;
    peer->mr = ibv_reg_mr(pd, peer->bytes, sizeof peer->bytes, 0);
    if (!peer->mr)
        goto free_peer;
    peer->ah = ibv_create_ah(pd, route);
    if (peer->ah)
        return peer;
    ibv_dereg_mr(peer->mr);
free_peer:
    free(peer);
    return NULL;
}

void peer_free(struct peer *peer)
{
    ibv_dereg_mr(peer->mr);
    free(peer); /* BUG: resource-leak */
}
