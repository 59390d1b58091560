/* C++ that the compiler did not accept, mostly for want of a header. It keeps the code around an
 * error, so that costs one expression or statement, which becomes a call of unknown code. */
#ifndef INDEXER_CXX_RECOVERY_H
#define INDEXER_CXX_RECOVERY_H

#include "indexer/cxx/objects.h"

/* `self` is its object, if that is lowered already. */
const struct ir_expr *lower_unaccepted(struct builder *b, const struct ast *node,
                                       const struct object *self);
/* What the compiler dropped from a block between two statements. Either may be NULL. */
void lower_dropped(struct builder *b, const struct ast *block, const struct ast *before,
                   const struct ast *after);
/* One of which the compiler kept only the place. */
const struct ir_expr *lower_lost_condition(struct builder *b, const struct ast *node);
/* The text has one, but the compiler dropped it for an error. */
bool has_lost_initializer(struct builder *b, const struct ast *variable);
/* Gives the variable's object any value. */
void lower_lost_initializer(struct builder *b, const struct ast *variable,
                            const struct ir_expr *object);

#endif
