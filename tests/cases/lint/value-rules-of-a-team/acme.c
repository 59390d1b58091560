#include <infiniband/verbs.h>

struct ring;

struct batch {
    int count, flags;
};

struct ring *acme_ring_create(int depth);
int acme_freeze(struct ring *ring);
void acme_thaw(struct ring *ring, int mode);
void acme_submit(struct ring *ring, const struct batch *batch);
void *acme_pin(void *memory, long size, int access);

static struct ring *small;

struct ring *open_rings(void)
{
    small = acme_ring_create(8);
    return acme_ring_create(1000);
}

void submit_many(void)
{
    struct batch batch;

    batch.count = 16;
    acme_submit(small, &batch);
}

void submit_frozen(struct ring *ring, const struct batch *batch)
{
    if (acme_freeze(ring) < 0) {
        acme_submit(ring, batch);
        return;
    }
    acme_submit(ring, batch);
    acme_thaw(ring, 0);
    acme_submit(ring, batch);
    acme_freeze(ring);
}

void *pin(void *memory)
{
    return acme_pin(memory, 64, IBV_ACCESS_REMOTE_WRITE);
}
