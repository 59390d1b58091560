/* What the two files of the checker deferred-work share. Work is known by the member that it is,
 * and an interrupt by the struct that its handler is given. */
#ifndef LINT_CHECKS_DEFERRALS_H
#define LINT_CHECKS_DEFERRALS_H

#include "analyzers/solve/deeds.h"
#include "lint/formulas/watch.h"

enum deferral_check {
    CHECK_STOPPED,
    CHECK_ORDER,
    CHECK_ARMED,
};

struct deferral {
    int check;
    const struct lint_rule *rule;
    const struct operation *starts, *stops, *drains, *lets_go, *cancels;
    const struct operation *frees, *requests, *bars;
    string_vec destructors; /* members */
    bool is_per_module;
};

struct deferrals {
    struct watch watch;
    VEC(struct deferral) all;
};

/* Its values are the symbols of the functions that run for that work. */
uint64_t fact_handler(uint64_t work);
/* The member at that address, or the array of them; or NULL. */
const struct ir_expr *work_at(const struct ir_body *body, const struct ir_expr *address);

/* late_stops.c: the checks other than CHECK_STOPPED. */
void late_stops_survey(const struct watch *watch, const struct deferral *deferral,
                       struct task *task);
void late_stops_check(const struct watch *watch, const struct deferral *deferral,
                      struct task *task);

#endif
