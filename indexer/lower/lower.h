/* Lowering: from libclang's cursors to the IR. */
#ifndef INDEXER_LOWER_LOWER_H
#define INDEXER_LOWER_LOWER_H

#include "indexer/clang/ast.h"
#include "indexer/lower/linkage.h"

typedef VEC(struct ir_body *) ir_body_vec;

/* Caches for one unit. */
struct lowering;

/* `includer_macros` is the project's. */
struct lowering *lowering_new(struct unit *unit, const string_vec *includer_macros);
void lowering_free(struct lowering *lowering);
/* For the caller to fill before anything is lowered. */
struct linkages *lowering_linkages(struct lowering *lowering);

/* __attribute__((cleanup)) gives only a function's name, and libclang cannot look a name up in a
 * precompiled header. So whoever builds one lists the static functions that may be meant (name to
 * id, in `number`), and hands that list to the lowering of each unit that uses it. */
void lower_list_cleanups(struct unit *unit, struct strmap *functions);
void lowering_add_cleanups(struct lowering *lowering, const struct strmap *precompiled);

/* Whether it is a sizeof or the like whose operand is not evaluated. */
bool hides_operand(const struct ast *node);

/* Whether it defines a function, or a variable that has an initializer or is weak or exposed. */
bool needs_lowering(struct lowering *lowering, CXCursor declaration);

/* Lowers such a definition, and appends it to
 * `out`, followed by the initializers of its static locals. The bodies and `out` live in `arena`,
 * and point into the lowering and its unit.
 * It never fails: what it cannot lower is an explicit unknown. The caller fills in `written_name`
 * and `has_errors`. */
void lower_definition(struct lowering *lowering, const struct ast *definition, struct arena *arena,
                      ir_body_vec *out);

/* The layout of a complete struct or union. */
struct ir_layout *lower_layout(struct lowering *lowering, CXCursor record, struct arena *arena);

#endif
