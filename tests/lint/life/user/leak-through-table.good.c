/* The clean-up is reached through a table of functions. */
#include <infiniband/verbs.h>

struct job {
    struct ibv_mr *mr;
    char bytes[64];
};

struct job_ops {
    void (*finish)(struct job *job);
};

static void finish(struct job *job)
{
    ibv_dereg_mr(job->mr);
}

static const struct job_ops ops = {.finish = finish};

int run_job(struct ibv_pd *pd, unsigned limit)
{
    struct job job;

    job.mr = ibv_reg_mr(pd, job.bytes, sizeof job.bytes, 0);
    if (!job.mr)
        return -1;
    if (job.mr->lkey > limit) {
        ops.finish(&job);
        return -1;
    }
    ops.finish(&job);
    return 0;
}
