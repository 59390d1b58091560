/* Where a value goes, or where it comes from: see docs/audit.md. */
#ifndef QUERY_FLOW_H
#define QUERY_FLOW_H

#include "model/model.h"
#include "query/chains.h"

enum value_step_kind {
    VALUE_COPY,
    VALUE_ARGUMENT,
    VALUE_RETURN,
    VALUE_TEST,
    VALUE_USE,
    VALUE_ORIGIN,
    VALUE_LOST,
    VALUE_STEP_KIND_COUNT
};

extern const char *const value_step_names[VALUE_STEP_KIND_COUNT];

struct value_step {
    enum value_step_kind kind;
    struct place place;
    const struct symbol *function; /* NULL outside any */
    const char *detail;            /* "size for kmalloc"; may be NULL */
    unsigned depth;
    const struct ir_expr *constant; /* of an origin whose value gets to the start unchanged */
};

/* A tree: parents before their children. */
typedef VEC(struct value_step) value_step_vec;

struct flow_question {
    struct drivers *drivers;
    const struct model *model;
    const struct symbol *symbol; /* a member, a variable or a function */
    const char *parameter;       /* of a function: a name, a number from 0, or "return" */
    bool is_backwards;
    const char *value;           /* backwards: a number or a constant's name; or NULL */
    const struct driver *driver; /* or NULL */
    unsigned member_limit;       /* how many members of shared objects it may pass through */
};

/* Appends the steps that lie in selected files, and those that lead to them. It fails for a
 * parameter that the function does not have, and for a damaged body. */
bool query_flow(const struct flow_question *question, value_step_vec *steps, struct error *err);

#endif
