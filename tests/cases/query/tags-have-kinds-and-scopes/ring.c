#include "ring.h"

#define HANDLER(name) handler_##name

static struct ring spare;

#ifdef RING_SIZE
int ring_push(ring_t *ring)
{
    return ring == &spare;
}
#else
static int ring_stub(void)
{
    return 0;
}
#endif

int HANDLER(RESET)(void)
{
    return 0;
}
