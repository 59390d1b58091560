/* Conditions, and the operators that branch. */
#ifndef INDEXER_LOWER_CONDITION_H
#define INDEXER_LOWER_CONDITION_H

#include "indexer/lower/builder.h"

struct branches {
    struct block *yes, *no;
    enum ir_exit_origin origin;
};

struct branches add_branches(struct builder *b, enum ir_exit_origin origin);
void lower_condition(struct builder *b, const struct ast *node, struct branches to);
/* That of a statement, whose temporaries end with it. */
void lower_full_condition(struct builder *b, const struct ast *node, struct branches to);
/* Whether the node has the form of WARN_ON(), which is lowered as the condition that it is. */
bool is_reported_condition(struct builder *b, const struct ast *node);
/* These are `&&` and `||`, `?:` with or without its middle, and _Generic. */
const struct ir_expr *lower_logical(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_choice(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_generic(struct builder *b, const struct ast *node, enum use use);

#endif
