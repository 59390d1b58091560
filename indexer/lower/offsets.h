/* Where the members of a struct or union lie. */
#ifndef INDEXER_LOWER_OFFSETS_H
#define INDEXER_LOWER_OFFSETS_H

#include "indexer/lower/types.h"

/* In bits, from the start of the record that declares it; 0 if that has errors. */
uint64_t offset_in_parent(struct types *types, CXCursor field);
/* In bytes, for the cursor of a base specifier. */
int64_t offset_of_base(struct types *types, CXCursor record, CXCursor base);
/* A C++ class with an error has no layout. It gets one in which no two members overlap. */
int64_t assumed_size(struct types *types, CXType type);

#endif
