/* Expressions and assignments. See expression.c and assignment.c. */
#ifndef INDEXER_LOWER_EXPRESSION_H
#define INDEXER_LOWER_EXPRESSION_H

#include "indexer/lower/builder.h"

/* May be an lvalue, also of array type. Never NULL: without a value, it is a void IR_UNKNOWN. */
const struct ir_expr *lower_expr(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_value(struct builder *b, const struct ast *node);
/* The same, for an operand that must keep its value while its later siblings are evaluated. */
const struct ir_expr *lower_operand(struct builder *b, const struct ast *node);
void lower_effects(struct builder *b, const struct ast *node, enum use use);
/* `left op right` for numbers and pointers. `node` has the type of the result, or of `left`. */
const struct ir_expr *lower_arithmetic(struct builder *b, enum ir_expr_kind kind,
                                       const struct ir_type *type, const struct ast *left_node,
                                       const struct ir_expr *left, const struct ir_expr *right);
const struct ir_expr *lower_cast(struct builder *b, const struct ast *node, enum use use,
                                 bool is_explicit);
enum ir_expr_kind operator_of(enum CXBinaryOperatorKind operation);
const struct ir_expr *lower_assignment(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_increment(struct builder *b, const struct ast *node, enum use use);

#endif
