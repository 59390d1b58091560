/* Writes that the compiler sees as an address handed to a function: memcpy(), memset(), atomics
 * and bit operations. */
#ifndef QUERY_WRITES_H
#define QUERY_WRITES_H

#include "query/refs.h"

/* Whether the function, which may be a macro, changes what that argument points to. */
bool changes_argument(struct query *query, const struct query_tree *tree, const char *function,
                      unsigned argument);

/* Whether the member or variable at `place` is such an argument. */
bool is_written_by_call(struct query *query, const struct symbol *symbol, const struct place *place,
                        bool is_address);

/* As query_uses(). Such a use counts under both its roles, and is given as a write if `roles` has
 * that one. */
reference_vec query_uses_and_writes(struct query *query, const struct lookup *lookup,
                                    role_set roles, size_t *pasted);

#endif
