#include <rdma/rdma_verbs.h>
#include <stdio.h>

int query(struct ibv_context *device, struct ibv_device_attr *limits)
{
    if (!ibv_query_device(device, limits))
        return 0;
    perror("ibv_query_device");
    return -1;
}

void discard(struct ibv_cq *cq)
{
    struct ibv_wc wc;

    while (ibv_poll_cq(cq, 1, &wc) > 0)
        ;
}

int fetch(struct rdma_cm_id *id, char *buffer, uint64_t address, uint32_t key)
{
    struct ibv_mr *mr = rdma_reg_msgs(id, buffer, 64);

    id->context = mr;
    return mr ? rdma_post_read(id, NULL, buffer, 64, mr, 0, address, key) : -1;
}

void show(const struct sockaddr_in *address)
{
    printf("%u\n", address->sin_port);
}
