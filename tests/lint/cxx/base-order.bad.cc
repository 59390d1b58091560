// A derived class ends before its base.
#include <infiniband/verbs.h>

struct Base {
    ibv_qp *qp = nullptr;
    virtual ~Base()
    {
        if (qp)
            ibv_destroy_qp(qp);
    }
};

struct Channel : Base {
    ibv_cq *cq = nullptr;
    bool open(ibv_pd *pd)
    {
        cq = ibv_create_cq(pd->context, 8, nullptr, nullptr, 0);
        if (!cq)
            return false;
        ibv_qp_init_attr init{};
        init.qp_type = IBV_QPT_RC;
        init.send_cq = init.recv_cq = cq;
        qp = ibv_create_qp(pd, &init);
        return qp != nullptr;
    }
    ~Channel() override
    {
        if (cq)
            ibv_destroy_cq(cq); // BUG: destroy-order
    }
};
