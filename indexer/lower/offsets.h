/* Where the members of a struct or union lie. */
#ifndef INDEXER_LOWER_OFFSETS_H
#define INDEXER_LOWER_OFFSETS_H

#include "indexer/lower/types.h"

/* In bits, from the start of the record that declares it; 0 if that has errors. */
uint64_t offset_in_parent(struct types *types, CXCursor field);

#endif
