#include <vendor/types.h>

typedef struct queue *queue_handle_t;

struct client {
    vendor_lock_t lock;
    queue_handle_t queue;
};

vendor_status_t client_open(struct client *client, queue_handle_t queue)
{
    vendor_status_t status = vendor_attach(queue, VENDOR_FLAG);
    for (vendor_size_t i = 0; i < 4; i++)
        client->queue = (queue_handle_t)queue;
    return status;
}
