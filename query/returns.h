/* What a function can return, and where each result is chosen: in it, in its callees, and for a
 * verb in the kernel. analyzers/solve/results.h reads each body; query/returns/ joins them. */
#ifndef QUERY_RETURNS_H
#define QUERY_RETURNS_H

#include "query/drivers.h"

enum result_kind {
    RESULT_CONSTANT,
    RESULT_CAUSE,    /* what a callee returns to make its caller choose a constant */
    RESULT_COMPUTED, /* an expression or a parameter */
    RESULT_UNKNOWN,  /* that of code which was not followed; `text` says why */
    RESULT_CALL,     /* no result: the rows below it are those of `callee` */
    RESULT_KIND_COUNT
};

extern const char *const result_kind_names[RESULT_KIND_COUNT];

struct result_row {
    enum result_kind kind;
    unsigned depth;
    const struct symbol *function;
    struct place place; /* of the return, assignment, goto or call */

    bool has_value; /* for a cause, that which it leads to */
    int64_t value;
    const char *symbolic; /* "-EINVAL"; or NULL */
    const char *text;     /* what this function returns there */
    bool is_in_errno;     /* and not returned */

    const char *condition; /* or NULL */
    struct place test;     /* of the condition; without a file if there is none */
    string_vec within;     /* the conditions around that one */
    string_vec operands;   /* the parameters and members that it tests */
    const char *message;   /* printed on the way; or NULL */

    const struct symbol *callee;
    const char *through; /* the member or the command that leads there; or NULL */
    bool is_command;
    bool is_repeated; /* the callee's rows stand above */
};

/* Each row stands before those that lie below it. */
typedef VEC(struct result_row) result_row_vec;

struct returns_request {
    const struct driver *driver; /* NULL for all */
    int64_t error;               /* only this error number, with either sign; 0 for any result */
    bool stays_in_tree;          /* no system call is crossed, and no cause is looked for */
};

/* The functions with a body that a user can mean; for a macro, those that it calls. */
symbol_vec returning_functions(struct query *query, const struct lookup *lookup);

/* Nothing is narrowed by the session's trees or paths. */
result_row_vec query_returns(struct drivers *drivers, const struct symbol *function,
                             const struct returns_request *request);

/* "0, -EINVAL, -ENOMEM, and others that are not known"; NULL if there are no rows. */
const char *results_in_brief(struct query *query, const result_row_vec *rows);

#endif
