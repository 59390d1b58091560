#include <infiniband/verbs.h>

struct Domain {
    ibv_pd *pd;
    ~Domain() { ibv_dealloc_pd(pd); }
};

void twice(ibv_pd *pd)
{
    Domain domain{pd};
    ibv_dealloc_pd(pd);
}
