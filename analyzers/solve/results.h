/* Where a function's result comes from, and which branches decide on it. */
#ifndef ANALYZERS_SOLVE_RESULTS_H
#define ANALYZERS_SOLVE_RESULTS_H

#include "analyzers/interp/known.h"
#include "analyzers/solve/stored_program.h"

enum source_kind {
    SOURCE_CONSTANT,
    SOURCE_CALL,
    SOURCE_PARAMETER,
    SOURCE_ERRNO, /* as some failed call left it */
    SOURCE_COMPUTED,
};

struct result_source;

/* A call whose result a branch tests. All ranges here are 64 bits wide. */
struct tested_call {
    const struct result_source *call;
    struct number range; /* of its result on that edge */
};

/* Past this edge of a branch, the function returns the constant whatever else happens. */
struct decision {
    const struct ir_block *block;
    uint32_t edge;
    VEC(struct tested_call) causes;
};

struct result_source {
    enum source_kind kind;
    struct ir_pos pos;
    const struct ir_expr *expr; /* NULL for a call, and for what an inline function chose */
    const struct ir_insn *insn; /* of a call */
    const struct known *args;   /* of a call, one for each argument */
    int64_t value;              /* of a constant */
    uint32_t param;
    bool lists_arguments;           /* those that the call can return are sources of their own */
    bool is_negated;                /* the function returns minus the call's result */
    struct number returned;         /* what the function returns with it; may be empty */
    struct number as_errno;         /* what it leaves in errno when it fails; may be empty */
    VEC(struct decision) decisions; /* none if it is chosen at once */
};

struct result_request {
    struct stored_program *program;
    enum world world;
    const struct ir_body *body;
    const struct known *entry;      /* NULL, or one for each parameter */
    const string_vec *errno_makers; /* the functions that give errno's address */
};

struct result_sources {
    VEC(const struct result_source *) sources; /* by position */
    bool over_budget;                          /* some of them may never be returned */
};

struct result_sources find_result_sources(const struct result_request *request,
                                          struct arena *arena);

#endif
