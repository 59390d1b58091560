/* Which outcomes of a call a test tells apart. */
#ifndef LINT_FORMULAS_CONVENTIONS_H
#define LINT_FORMULAS_CONVENTIONS_H

#include "lint/formulas/syntax.h"
#include "model/results.h"

/* "fails with -1", to follow a function's name. */
const char *convention_text(const struct convention *convention);

/* A comparison of some value with a constant, as the program makes it. */
struct result_test {
    enum ir_expr_kind op; /* IR_EQ to IR_GE, with the value on the left */
    int64_t constant;
    const struct ir_type *type; /* in which both are compared */
    bool is_case;               /* of a switch */
    bool is_by_template;        /* whose caller chose the constant */
};

enum ir_expr_kind comparison_mirrored(enum ir_expr_kind op);
enum ir_expr_kind comparison_negated(enum ir_expr_kind op);
bool is_comparison(enum ir_expr_kind op);
bool result_test_holds(const struct result_test *test, int64_t result);
/* True if the test gives every failure an answer that the usual success does not get. */
bool result_test_finds_failure(const struct result_test *test, const struct convention *convention);
/* True if no result at all changes its answer. */
bool result_test_is_idle(const struct result_test *test, const struct convention *convention);

#endif
