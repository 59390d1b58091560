/* A CM handler runs under its id's lock, also when it is called by name. */
#include "kernel.h"

struct rdma_cm_id {
    int (*event_handler)(struct rdma_cm_id *id, int event);
};
void rdma_lock_handler(struct rdma_cm_id *id);
void rdma_unlock_handler(struct rdma_cm_id *id);

static int handle_event(struct rdma_cm_id *id, int event)
{
    return step(event);
}

void attach(struct rdma_cm_id *id)
{
    id->event_handler = handle_event;
}

void fake_event(struct rdma_cm_id *id)
{
    rdma_lock_handler(id);
    handle_event(id, 1);
    rdma_unlock_handler(id);
}
