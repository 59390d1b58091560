/* The number is printed after the QP has gone; a failed release leaves it. */
#include <stdio.h>
#include <infiniband/verbs.h>

void retire(struct ibv_qp *qp)
{
    unsigned number = qp->qp_num;

    if (ibv_destroy_qp(qp)) {
        fprintf(stderr, "QP %u is busy\n", qp->qp_num);
        return;
    }
    printf("QP %u at %p is gone\n", number, (void *)qp);
}
