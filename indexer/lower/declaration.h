/* Local declarations. */
#ifndef INDEXER_LOWER_DECLARATION_H
#define INDEXER_LOWER_DECLARATION_H

#include "indexer/lower/builder.h"

/* Finds what must be known ahead: labels, and which variables change. */
void survey_function(struct builder *b);
const struct ir_expr *declare_local(struct builder *b, CXCursor declaration,
                                    const struct ir_type *type);
void lower_variable(struct builder *b, const struct ast *node);

#endif
