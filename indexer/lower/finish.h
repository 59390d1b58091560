/* From the builder's blocks to the body's. See finish.c and forward.c. */
#ifndef INDEXER_LOWER_FINISH_H
#define INDEXER_LOWER_FINISH_H

#include "indexer/lower/builder.h"

void finish_body(struct builder *b);
/* Moves the value of each hidden local that only the next instruction reads into that one. */
void forward_values(struct builder *b, struct block **blocks, size_t count);

#endif
