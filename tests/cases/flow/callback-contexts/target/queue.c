#include "../kernel.h"

struct ib_cq *target_create(void) { return ib_alloc_cq(IB_POLL_WORKQUEUE); }
