/* Initializers and compound literals. */
#ifndef INDEXER_LOWER_INITIALIZER_H
#define INDEXER_LOWER_INITIALIZER_H

#include "indexer/lower/builder.h"

void lower_initializer(struct builder *b, const struct ir_expr *object, CXType type,
                       const struct ast *node, struct ir_pos pos);
const struct ir_expr *lower_compound_literal(struct builder *b, const struct ast *node);

#endif
