/* What the driver (run.c) and the services that it gives to checkers (services.c) share. */
#ifndef LINT_RUN_STATE_H
#define LINT_RUN_STATE_H

#include <pthread.h>

#include "lint/run.h"

struct shared_thing {
    const struct lint_shared *kind;
    enum world world;
    void *value;
};

struct lint_run {
    const struct lint_request *request;
    struct lint_report *report;
    struct program *program;
    struct memo_store *memos;
    struct solver solvers[WORLD_COUNT];
    VEC(struct shared_thing) shared;
    struct arena arena;

    pthread_mutex_t mutex; /* guards all below */
    lint_finding_vec findings;
    struct arena finding_arena;
    struct map gave_up; /* functions, by their `body_id` */
};

#endif
