/* Names, strings and constants. */
#ifndef INDEXER_LOWER_LEAVES_H
#define INDEXER_LOWER_LEAVES_H

#include "indexer/lower/builder.h"

const struct ir_global *global_of(struct lowering *lowering, CXCursor declaration);
/* Leaves out the length of a static local string in a header: it may hold the includer's name. */
const struct ir_type *static_type_of(struct builder *b, const struct ast *node,
                                     CXCursor declaration);
/* The address of a function, or a variable of static storage. */
const struct ir_expr *make_global(struct builder *b, CXCursor declaration, struct ir_pos pos);
/* From now on, the name of `declaration` stands for that. */
void bind_name(struct builder *b, CXCursor declaration, const struct ir_expr *meaning);
/* What a local's name stands for; NULL for any other declaration. */
const struct ir_expr *variable_for(struct builder *b, CXCursor declaration, struct ir_pos pos);
const struct ir_expr *lower_name(struct builder *b, const struct ast *node);
const struct ir_expr *lower_string(struct builder *b, const struct ast *node);
/* A literal, sizeof, offsetof or a test of types. NULL if it is no constant. */
const struct ir_expr *lower_constant(struct builder *b, const struct ast *node);

#endif
