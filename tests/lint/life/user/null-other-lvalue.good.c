/* Two creations share one test. */
#include <stdlib.h>
#include <infiniband/verbs.h>

struct queues {
    struct ibv_cq *send, *receive;
};

int queues_open(struct queues *queues, struct ibv_context *context)
{
    queues->send = ibv_create_cq(context, 8, NULL, NULL, 0);
    queues->receive = ibv_create_cq(context, 8, NULL, NULL, 0);
    if (!queues->send || !queues->receive)
        exit(1);
    return ibv_req_notify_cq(queues->receive, 0);
}
