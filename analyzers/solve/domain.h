/* A domain: a pass whose tasks run their function's paths under a checker's hooks, and summarise
 * them in a section.
 *
 * A function's task runs if the function is a seed, or calls one that has a section. So a fault
 * that depends on the caller climbs the call graph for as long as it does, and no further. At each
 * call, a hook applies the callee's section, or has the callee stepped into to confirm it. Depth is
 * no limit to that; cost is, and a task that cannot afford a step gives up aloud. */
#ifndef ANALYZERS_SOLVE_DOMAIN_H
#define ANALYZERS_SOLVE_DOMAIN_H

#include "analyzers/solve/section.h"

/* The start of the hooks' context. */
struct domain_run {
    const struct domain *domain;
    struct task *task;
    struct interp_request request; /* `begin` may change its limits */
    struct section section;        /* of the function */
    size_t spent;                  /* on steps into callees, once for each path */
};

struct domain {
    struct pass pass; /* only `solver` and `basis` are to be set */
    void *self;
    size_t run_size;
    bool (*is_seed)(void *self, const struct function *function);
    /* Fills in the hooks. False if the paths are not to be run. */
    bool (*begin)(void *run, struct checker *hooks);
    void (*end)(void *run); /* optional; after the paths were run */
    size_t budget;          /* for `spent` */
    size_t reserve;         /* more of it, for steps that are needed */
};

/* pass_section() gives the sections afterwards, until pass_free(). */
void domain_solve(struct domain *domain);

/* NULL if it has none, as for a call through a pointer whose target is not known. */
const struct section *domain_section(struct domain_run *run, const struct call_event *event);

/* CALL_ENTER if the run can afford it. Otherwise, if the step was `is_needed` to decide a fault,
 * the task gives up. */
enum call_action domain_enter(struct domain_run *run, const struct path *path,
                              const struct call_event *event, bool is_needed);

typedef void outcome_hook(void *context, struct path *path, const struct call_event *event,
                          unsigned results);
/* After a call that was not stepped into: calls `apply` with the classes of result that the path
 * allows, which may be none. Where that makes a clause certain, it splits the path by class. */
void domain_apply(struct path *path, const struct call_event *event, const struct section *callee,
                  outcome_hook *apply, void *context);

/* Calls `visit` for the value and for all that it is computed from; false keeps it from going
 * below that value. */
typedef bool value_visitor(void *context, struct path *path, struct value value,
                           const struct origin *origin);
void walk_value(struct path *path, struct value value, value_visitor *visit, void *context);

/* Notes a latent fault: a need of each input that the value comes from. */
void domain_need(struct domain_run *run, struct path *path, struct value value, enum verb verb,
                 const char *subject);
/* True if the path knows something of what the callee needs, so that stepping in may decide a
 * fault. Otherwise the needs become those of the run's function. */
bool domain_meets_needs(struct domain_run *run, struct path *path, const struct call_event *event);
/* For a callee that was not stepped into: its clauses with that verb may hold for the run's
 * function too, somewhere; and that is as costly to confirm. */
void domain_inherit(struct domain_run *run, const struct section *callee, enum verb verb);
/* Notes an effect on the value, if the caller can get at it; `result` is none before a return. */
void domain_effect(struct domain_run *run, const struct path *path, struct value value,
                   struct value result, enum verb verb, const char *subject);

#endif
