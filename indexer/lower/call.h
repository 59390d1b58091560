/* Calls, atomics and cleanup functions. */
#ifndef INDEXER_LOWER_CALL_H
#define INDEXER_LOWER_CALL_H

#include "indexer/lower/builder.h"

const struct ir_expr *lower_call(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_atomic(struct builder *b, const struct ast *node, enum use use);
/* The address of a function whose type is not known. */
const struct ir_expr *function_by_name(struct builder *b, const struct ir_global *function,
                                       struct ir_pos pos);
/* The `x` of `__builtin_expect(x, 1)`, or NULL for any other node. */
const struct ast *expected_value(struct builder *b, const struct ast *node);
bool never_returns(struct builder *b, CXCursor function);
/* A call that fails the build unless it is optimised away. */
bool is_build_assertion(struct builder *b, const struct ast *node);
/* The function that __attribute__((cleanup)) names, or NULL. */
const struct ir_global *cleanup_of(struct builder *b, const struct ast *variable);
/* Calls those from `from` up to `until`. */
void emit_cleanups(struct builder *b, const struct cleanup *from, const struct cleanup *until,
                   struct ir_pos pos);

#endif
