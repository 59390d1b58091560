/* Questions that the text of a body answers, without following its paths. */
#ifndef LINT_FORMULAS_SYNTAX_H
#define LINT_FORMULAS_SYNTAX_H

#include "base/map.h"
#include "ir/walk.h"
#include "lint/checker.h"
#include "model/names.h"

/* The name to show for a call: the callee's, unless a macro merely hides its underscores. */
const char *syntax_call_name(const struct ir_call *call);

/* True if further arguments follow a literal string that ends the parameters. */
bool syntax_has_format(const struct ir_call *call);
/* True for the compiler's own byte swaps, which the conversions of most headers end in. */
bool syntax_swaps_bytes(const struct ir_call *call);

bool syntax_tests_overflow(const struct ir_call *call);
/* The call whose result the expression is, or NULL. */
const struct ir_insn *syntax_defining_call(const struct ir_body *body, const struct ir_expr *expr);
/* The parameter that the expression is, or is computed from without a load; or -1. */
int syntax_parameter(const struct ir_body *body, const struct ir_expr *expr);
/* The parameter that the pointer is, or that an accessor or container_of() makes it from; or -1. */
int syntax_object_parameter(const struct ir_body *body, const struct ir_expr *pointer);

/* The lvalue whose address the expression is, or NULL. */
const struct ir_expr *syntax_addressed(const struct ir_body *body, const struct ir_expr *expr);
/* The local that the expression is, if the user wrote it; else NULL. */
const struct ir_local *syntax_variable(const struct ir_body *body, const struct ir_expr *expr);
/* True if both are written alike. */
bool syntax_is_same(const struct ir_body *body, const struct ir_expr *a, const struct ir_expr *b);
/* True if `part` is written somewhere in `expr`. */
bool syntax_mentions(const struct ir_body *body, const struct ir_expr *expr,
                     const struct ir_expr *part);
/* True if the test is of `part` itself, and not of what it points to. */
bool syntax_tests_alone(const struct ir_body *body, const struct ir_expr *test,
                        const struct ir_expr *part);
bool syntax_has_goto(const struct ir_body *body);

/* True for "ib_wc.status" and that member. */
bool syntax_is_member(const struct ir_field *field, const char *name);
bool syntax_is_any_member(const struct ir_field *field, const string_vec *names);
bool syntax_mentions_member(const struct ir_body *body, const string_vec *names);
/* True if it stores to a member of any struct whose name is a key. */
bool syntax_stores_member(const struct ir_body *body, const struct strmap *names);
bool syntax_is_record_pointer(const struct ir_type *type);
/* True for a pointer to the record called `name`. */
bool syntax_points_to(const struct ir_type *type, const char *name);

#endif
