// The comparison is made in a template, and chosen by its caller.
#include <infiniband/verbs.h>

template <class A, class B> bool differ(const A &a, const B &b) { return a != b; }
template <class A, class B> bool equal(const A &a, const B &b) { return a == b; }
#define ENFORCE(holds) do { if (!(holds)) throw 1; } while (0)

void arm(ibv_cq *cq)
{
    int status = ibv_req_notify_cq(cq, 0);
    ENFORCE(equal(status, 0));
}
