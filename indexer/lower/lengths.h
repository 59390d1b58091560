/* The lengths of variable arrays. */
#ifndef INDEXER_LOWER_LENGTHS_H
#define INDEXER_LOWER_LENGTHS_H

#include "indexer/lower/builder.h"

/* Evaluates the lengths of the arrays in the type that `node` declares or names, whose children
 * from `end` on are no part of it. */
void lower_lengths(struct builder *b, const struct ast *node, const struct ast *end);

#endif
