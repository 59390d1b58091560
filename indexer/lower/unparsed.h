/* Uses in code that the parser dropped. */
#ifndef INDEXER_LOWER_UNPARSED_H
#define INDEXER_LOWER_UNPARSED_H

#include "indexer/lower/builder.h"

void lower_uses(struct builder *b, const written_use_vec *uses);
/* The call, without its arguments. */
void lower_refused_call(struct builder *b, const struct ast *name);

#endif
