/* The handle is stored in an array, and the array is tested. */
#include <infiniband/verbs.h>

struct routes {
    struct ibv_ah **ah;
};

int route_add(struct routes *routes, struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    routes->ah[0] = ibv_create_ah(pd, attr); /* BUG: unchecked-null */
    if (!routes->ah)
        return -1;
    return 0;
}
