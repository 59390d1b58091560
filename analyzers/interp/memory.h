/* Memory on a path. */
#ifndef ANALYZERS_INTERP_MEMORY_H
#define ANALYZERS_INTERP_MEMORY_H

#include "analyzers/interp/path.h"

/* The bit of a member or a variable in a field_set; never 0. */
uint16_t member_bit(const char *name);
/* `bytes` from `pointer` on; if negative, to the end of its object. */
struct extent extent_at(const struct interp *run, value_id pointer, int64_t bytes);
/* The index of the first cell that ends after `offset` in `base`, or that has a later base. */
size_t find_cell(const struct path *path, value_id base, int64_t offset);

/* `type` is a scalar's. */
value_id memory_load(struct path *path, const struct extent *at, const struct ir_type *type);
void memory_store(struct path *path, const struct extent *at, value_id value);
/* Tells what memory holds, without its having been written. */
void memory_remember(struct path *path, const struct cell *cell);
/* Gives the bytes unknown contents. */
void memory_overwrite(struct path *path, const struct extent *at, uint8_t taint);
/* `kind` is not CELL_VALUE. */
void memory_fill(struct path *path, const struct extent *at, enum cell_kind kind, value_id literal);
void memory_copy(struct path *path, const struct extent *to, const struct extent *from);

/* Code that we do not follow ran. With `has_waited`, even a trusting run expects changes. */
void forget_shared(struct path *path, bool has_waited);
/* These members were written, in any object that others can reach. */
void forget_members(struct path *path, const struct field_set *members);
/* Some of these bytes were written. With `is_typed`, only as members that forget_members() is told
 * of. A trusting run keeps marked values. */
void forget_part(struct path *path, const struct extent *at, bool is_typed);
void forget_locals(struct path *path, const struct activation *activation);
/* All that is known of what it points into, though that is not noted as a write. */
void forget_object(struct path *path, value_id pointer);
/* No part of the object is known to be zeroed or unwritten any more. */
void forget_blanks(struct path *path, value_id base);

/* initializer.c */

/* What a global that never changes, or a string, holds there; 0 if that is not known. */
value_id initial_value(struct path *path, const struct extent *at, const struct ir_type *type);

#endif
