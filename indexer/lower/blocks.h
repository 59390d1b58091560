/* Locals, instructions and edges. */
#ifndef INDEXER_LOWER_BLOCKS_H
#define INDEXER_LOWER_BLOCKS_H

#include "indexer/lower/builder.h"

const struct ir_expr *add_local(struct builder *b, struct local local);
const struct ir_expr *add_temporary(struct builder *b, const struct ir_type *type,
                                    struct ir_pos pos);
void emit(struct builder *b, struct ir_insn insn);
void emit_assign(struct builder *b, struct ir_pos pos, const struct ir_expr *target,
                 const struct ir_expr *value);
/* Keeps a value that is dropped, if reading it can fault. */
void emit_read(struct builder *b, const struct ir_expr *value);
/* Counts a construct that cannot be lowered, and returns any value of the node's type. */
const struct ir_expr *emit_opaque(struct builder *b, const struct ast *node, const char *reason);
/* The value as it is now: in a temporary, unless it is stable. */
const struct ir_expr *saved(struct builder *b, const struct ir_expr *value);
const struct ir_expr *in_temporary(struct builder *b, const struct ir_expr *value);

struct block *add_block(struct builder *b);
void add_edge(struct builder *b, struct block *from, struct block *to);
/* Ends the current block and returns it. What follows goes into a block that nothing leads to. */
struct block *end_block(struct builder *b, enum ir_exit_kind exit, enum ir_exit_origin origin,
                        struct ir_pos pos, const struct ir_expr *value);
void jump(struct builder *b, struct block *to, enum ir_exit_origin origin, struct ir_pos pos);
/* Falls into `block`, and goes on there. */
void enter(struct builder *b, struct block *block, struct ir_pos pos);

#endif
