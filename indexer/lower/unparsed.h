/* Uses in code that the parser dropped. */
#ifndef INDEXER_LOWER_UNPARSED_H
#define INDEXER_LOWER_UNPARSED_H

#include "indexer/lower/builder.h"

void lower_uses(struct builder *b, const written_use_vec *uses);

#endif
