/* A QP leaves its groups before it is destroyed. */
#include <string.h>
#include <infiniband/verbs.h>

struct member {
    struct ibv_qp *qp;
    union ibv_gid group;
    uint16_t lid;
};

int member_join(struct member *member)
{
    return ibv_attach_mcast(member->qp, &member->group, member->lid);
}

void member_close(struct member *member)
{
    ibv_detach_mcast(member->qp, &member->group, member->lid);
    ibv_destroy_qp(member->qp);
}
