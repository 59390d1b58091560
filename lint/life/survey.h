/* A look over the whole program, without paths: which functions have to do with resources, how
 * much stepping into them costs, and how they report failure. */
#ifndef LINT_LIFE_SURVEY_H
#define LINT_LIFE_SURVEY_H

#include "lint/life/api.h"

enum {
    FAR_AWAY = 255
};

typedef VEC(struct outline *) outline_vec;

struct outline {
    const struct ir_body *body;
    outline_vec callees, callers;
    kind_set creates, releases; /* itself or through its callees */
    kind_set own_releases;
    uint8_t distance;     /* in calls, to one that creates or releases; or FAR_AWAY */
    uint32_t weight;      /* blocks, with those of the callees that matter */
    bool is_called;       /* by name */
    bool is_handed_out;   /* its address is taken in some function */
    bool drops_reference; /* and so may release anything, if only later */
    bool dispatches;      /* it calls through a pointer */
    bool takes_count;     /* it releases a number of resources that is no constant */
    bool counts;          /* it sets a member or global that may count resources */
    bool returns_error, returns_null;
    bool is_queued;
};

struct survey {
    struct outline *outlines; /* one for each of lint->functions */
    struct map by_body;
    struct map counters; /* members and globals that may count resources, by counter_key() */
    struct arena arena;
};

void survey_take(struct survey *survey, const struct life_api *api, struct lint *lint);
void survey_free(struct survey *survey);

/* NULL for a body outside lint->functions. */
struct outline *survey_find(const struct survey *survey, const struct ir_body *body);
/* Of a function that `caller` names; NULL if it has no body. */
struct outline *survey_callee(const struct survey *survey, const struct interp_env *env,
                              const struct ir_body *caller, symbol_id function);

#define EACH_INSN(insn, body)                                               \
    for (const struct ir_block *insn##_in = (body)->blocks;                 \
         insn##_in < (body)->blocks + (body)->reachable_count; insn##_in++) \
        for (const struct ir_insn *insn = insn##_in->insns;                 \
             insn && insn < insn##_in->insns + insn##_in->insn_count; insn++)

/* For a member or a global; otherwise 0. */
uint64_t counter_key(const struct ir_expr *lvalue);

/* Likewise, for what the first argument is the address of. */
uint64_t addressed_counter(const struct ir_call *call);

/* Follows temporaries to the expression that defines them, and strips casts. */
const struct ir_expr *defining_expr(const struct ir_body *body, const struct ir_expr *expr);

/* results.c */

/* Fills in returns_error and returns_null. */
void survey_results(struct survey *survey, const struct life_api *api, struct lint *lint);
/* The stand-in for a call of the program's own function whose failure its caller does not seem to
 * test in the right way; otherwise NULL. */
const struct life_call *survey_doubtful_call(const struct survey *survey,
                                             const struct life_api *api,
                                             const struct interp_env *env,
                                             const struct ir_body *body,
                                             const struct ir_insn *insn);

#endif
