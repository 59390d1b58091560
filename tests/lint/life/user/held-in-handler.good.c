/* The handler destroys the connection, and its caller acknowledges. */
#include <stdbool.h>
#include <stdlib.h>
#include <rdma/rdma_cma.h>

struct connection {
    struct rdma_cm_id *id;
};

static void connection_free(struct connection *connection)
{
    rdma_destroy_id(connection->id);
    free(connection);
}

int pump(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event;

    while (rdma_get_cm_event(channel, &event) == 0) {
        struct connection *connection = event->id->context;
        bool is_over = event->event == RDMA_CM_EVENT_DISCONNECTED;

        rdma_ack_cm_event(event);
        if (is_over)
            connection_free(connection);
    }
    return -1;
}
