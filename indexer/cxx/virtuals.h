/* Virtual functions, as members of a constant table that each constructor points its object to.
 *
 * A table's member has the symbol of the method that first declared it, so `impls` lists the
 * overriders. Every overrider takes the address of that method's class. */
#ifndef INDEXER_CXX_VIRTUALS_H
#define INDEXER_CXX_VIRTUALS_H

#include "indexer/cxx/objects.h"

/* The class whose address the method takes. */
const struct class_info *receiving_class(struct types *types, CXCursor method);
const struct ir_expr *receiver_for(struct builder *b, struct object object, CXCursor method);
const struct ir_expr *virtual_function(struct builder *b, const struct ir_expr *receiver,
                                       CXCursor method, struct ir_pos pos);
/* NULL if its destructor is not virtual. */
const CXCursor *virtual_destructor_of(const struct class_info *class);
/* Points the object to the tables of its own class. */
void set_tables(struct builder *b, struct object object, struct ir_pos pos);
/* Appends their initializers. */
void lower_tables(struct lowering *lowering, const struct class_info *class, struct arena *arena,
                  ir_body_vec *out);

#endif
