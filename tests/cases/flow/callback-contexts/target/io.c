#include "../kernel.h"

static void target_recv_done(void) { mark(); }

void target_post(struct ib_cqe *cqe) { cqe->done = target_recv_done; }
