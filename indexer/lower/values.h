/* Expressions, folded as they are made. */
#ifndef INDEXER_LOWER_VALUES_H
#define INDEXER_LOWER_VALUES_H

#include "indexer/lower/builder.h"

struct ir_expr *make_expr(struct builder *b, enum ir_expr_kind kind, const struct ir_type *type,
                          struct ir_pos pos, const struct ir_expr *left,
                          const struct ir_expr *right);
struct ir_expr *copy_expr(struct builder *b, const struct ir_expr *expr);
unsigned depth_of_expr(const struct ir_expr *expr);
struct ir_expr *make_constant(struct builder *b, const struct ir_type *type, struct ir_pos pos,
                              uint64_t value);
const struct ir_expr *make_unknown(struct builder *b, const struct ir_type *type,
                                   struct ir_pos pos);
/* Both take any integer operator, and convert the operands as it needs. */
const struct ir_expr *make_unary(struct builder *b, enum ir_expr_kind kind,
                                 const struct ir_type *type, struct ir_pos pos,
                                 const struct ir_expr *operand);
const struct ir_expr *make_binary(struct builder *b, enum ir_expr_kind kind,
                                  const struct ir_type *type, const struct ir_expr *left,
                                  const struct ir_expr *right);
const struct ir_expr *make_address(struct builder *b, const struct ir_expr *lvalue,
                                   const struct ir_type *type, struct ir_pos pos);
const struct ir_expr *make_deref(struct builder *b, const struct ir_expr *pointer,
                                 const struct ir_type *type, struct ir_pos pos);
const struct ir_expr *make_member(struct builder *b, const struct ir_expr *record,
                                  const struct ir_field *field, const struct ir_type *type,
                                  struct ir_pos pos);
const struct ir_expr *make_cast(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type, bool is_explicit);
/* `pointer + index`, for elements of `type`. */
const struct ir_expr *element_pointer(struct builder *b, const struct ir_expr *pointer,
                                      const struct ir_expr *index, CXType type);
/* As by assignment. */
const struct ir_expr *converted(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type);
/* An array as the address of its first element; anything else as it is. */
const struct ir_expr *as_value(struct builder *b, const struct ir_expr *expr);
/* Whether it reads nothing that can change. */
bool is_stable(const struct builder *b, const struct ir_expr *expr);

#endif
