/* Where the value of an expression may come from, by the text of the program: constants, members,
 * locals and calls, through assignments to locals and through the arguments of callers. */
#ifndef LINT_CHECKS_SOURCES_H
#define LINT_CHECKS_SOURCES_H

#include "lint/formulas/syntax.h"

enum source_kind {
    SOURCE_CONSTANT,
    SOURCE_MEMBER,
    SOURCE_LOCAL, /* beside what is assigned to it */
    SOURCE_CALL,
    SOURCE_OTHER,
};

struct value_source {
    enum source_kind kind;
    uint64_t key;                 /* equal for equal sources; a constant's value */
    const struct ir_field *field; /* the last member of the chain */
    bool is_bare;                 /* the chain has just that one: `sge->addr` */
    const struct ir_body *body;
    const struct ir_expr *expr;
    const struct ir_insn *call;
};

typedef VEC(struct value_source) source_vec;

struct source_finder {
    struct task *task;
};

void sources_of(const struct source_finder *finder, const struct ir_body *body,
                const struct ir_expr *expr, source_vec *out);
/* The call, and the calls of the wrappers that return its result. */
void sources_of_result(const struct source_finder *finder, const struct ir_body *body,
                       const struct ir_insn *call, source_vec *out);
/* Adds the members that those sources are copied to or from, in the functions that hold them. */
void sources_add_copies(const struct source_finder *finder, source_vec *sources);

/* True if they share one that is no constant. */
bool sources_overlap(const source_vec *a, const source_vec *b);
bool sources_are_constant(const source_vec *sources);
bool sources_have(const source_vec *sources, const struct value_source *wanted);

#endif
