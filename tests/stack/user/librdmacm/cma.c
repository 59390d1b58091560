#include "../libibverbs/verbs.h"

enum {
    UCMA_CMD_GET_EVENT,
    UCMA_CMD_CONNECT,
    UCMA_CMD_WRITE_EVENT,
};

#define INIT_COMMAND(request, name) ((request).command = UCMA_CMD_##name)

struct request {
    int command;
};

static int wait_for_event(int fd)
{
    struct request request;

    INIT_COMMAND(request, GET_EVENT);
    return write(fd, &request, sizeof request) < 0;
}

int rdma_connect(int fd)
{
    struct request request;

    INIT_COMMAND(request, CONNECT);
    if (write(fd, &request, sizeof request) < 0)
        return -1;
    return wait_for_event(fd);
}

int rdma_write_event(int fd)
{
    struct request request;

    INIT_COMMAND(request, WRITE_EVENT);
    return write(fd, &request, sizeof request) < 0;
}

int rdma_create_qp(struct ibv_context *context)
{
    return ibv_create_qp(context) ? 0 : -1;
}
