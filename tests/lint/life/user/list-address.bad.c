/* The addresses come from a helper. */
#include <rdma/rdma_cma.h>

static int look_up(const char *host, struct rdma_addrinfo **found)
{
    struct rdma_addrinfo hints = {.ai_port_space = RDMA_PS_TCP};

    return rdma_getaddrinfo(host, "7471", &hints, found);
}

int resolve(struct rdma_cm_id *id, const char *host)
{
    struct rdma_addrinfo *found = NULL;
    int ret = look_up(host, &found);

    if (ret)
        goto out;
    ret = rdma_resolve_addr(id, NULL, found->ai_dst_addr, 2000);
    if (!ret)
        return 0; /* BUG: list-leak */
out:
    rdma_freeaddrinfo(found);
    return ret;
}
