/* The first address that resolves is taken. */
#include <rdma/rdma_cma.h>

int resolve(struct rdma_cm_id *id, const char *host)
{
    struct rdma_addrinfo *list, *at;
    int ret = -1;

    if (rdma_getaddrinfo(host, "7471", NULL, &list))
        return -1;
    for (at = list; at; at = at->ai_next) {
        ret = rdma_resolve_addr(id, NULL, at->ai_dst_addr, 2000);
        if (!ret)
            break;
    }
    rdma_freeaddrinfo(list);
    return ret;
}
