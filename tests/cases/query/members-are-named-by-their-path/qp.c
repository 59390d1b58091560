struct cap {
    int max_wr;
};

typedef struct {
    const struct cap *limits;
    union {
        int imm;
    } ex;
} attr_t;

struct qp {
    struct cap cap;
    attr_t attrs[2];
    int max_wr;
};

int room(struct qp *qp)
{
    return qp->cap.max_wr - qp->max_wr;
}
