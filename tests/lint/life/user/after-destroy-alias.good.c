/* One CQ may serve both directions. */
#include <stdbool.h>
#include <stdlib.h>
#include <infiniband/verbs.h>

struct queues {
    struct ibv_cq *send, *receive;
};

void queues_open(struct queues *queues, struct ibv_context *context, bool is_shared)
{
    queues->send = ibv_create_cq(context, 8, NULL, NULL, 0);
    queues->receive = is_shared ? queues->send : ibv_create_cq(context, 8, NULL, NULL, 0);
    if (!queues->send || !queues->receive)
        exit(1);
}

void queues_close(struct queues *queues)
{
    if (queues->receive != queues->send)
        ibv_destroy_cq(queues->receive);
    ibv_destroy_cq(queues->send);
}
