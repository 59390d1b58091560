/* Statements and jumps. See statement.c and jumps.c. */
#ifndef INDEXER_LOWER_STATEMENT_H
#define INDEXER_LOWER_STATEMENT_H

#include "indexer/lower/builder.h"

void lower_statement(struct builder *b, const struct ast *node);
/* Runs the cleanups since `outer`, at the end of `node`. */
void close_scope(struct builder *b, const struct cleanup *outer, const struct ast *node);
/* Lowers `({ ... })` up to its last expression and returns that, or NULL. */
const struct ast *lower_up_to_value(struct builder *b, const struct ast *node);
const struct ir_expr *lower_statement_expr(struct builder *b, const struct ast *node, enum use use);
void enter_label(struct builder *b, const struct ast *node);
void lower_goto(struct builder *b, const struct ast *node);
void lower_computed_goto(struct builder *b, const struct ast *node);
void lower_asm(struct builder *b, const struct ast *node);
void finish_gotos(struct builder *b);

#endif
