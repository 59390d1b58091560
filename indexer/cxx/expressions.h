/* The expressions and statements that C lacks, or that mean more in C++. See expressions.c and
 * statements.c. */
#ifndef INDEXER_CXX_EXPRESSIONS_H
#define INDEXER_CXX_EXPRESSIONS_H

#include "indexer/lower/builder.h"

/* NULL, or false, for what is lowered as in C. */
const struct ir_expr *lower_cxx_expr(struct builder *b, const struct ast *node, enum use use);
bool lower_cxx_statement(struct builder *b, const struct ast *node);
bool lower_cxx_variable(struct builder *b, const struct ast *node);

#endif
