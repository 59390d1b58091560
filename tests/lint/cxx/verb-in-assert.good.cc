// A release build leaves the call out.
#include <infiniband/verbs.h>
#include <cassert>

void arm(ibv_cq *cq)
{
    int status = ibv_req_notify_cq(cq, 0);
    assert(status == 0);
}
