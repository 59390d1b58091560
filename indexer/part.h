/* A part is what the compiler found in one file, under one meaning of its macros. It is named by
 * its hash, so the many units that see a header alike share one part. */
#ifndef INDEXER_PART_H
#define INDEXER_PART_H

#include "db/part.h"

int compare_positions(struct ir_pos a, struct ir_pos b);

/* Sorts the rows, and keeps one of each kind for a symbol at a position. */
void part_tidy(struct part *part);

/* For these three, `part` must be tidy. */
const struct part_symbol *part_symbol(const struct part *part, symbol_id id);
bool part_is_inactive(const struct part *part, uint32_t line);
void part_encode(const struct part *part, struct strbuf *out);
/* Adds the rows to `part`, whose inactive lines shrink to those of both unless `is_first`. The rows
 * point into `bytes`. False on damage. */
bool part_decode_into(struct part *part, const void *bytes, size_t length, bool is_first,
                      struct arena *arena);

#endif
