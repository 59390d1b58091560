/* Destructors at the ends of scopes and of full expressions, and exceptions. */
#ifndef INDEXER_CXX_UNWINDING_H
#define INDEXER_CXX_UNWINDING_H

#include "indexer/lower/builder.h"

/* NULL if the object needs none. */
struct cleanup *push_destructor(struct builder *b, struct object object, struct ir_pos pos);
/* For a temporary, which only some ways through its expression may make. */
void make_conditional(struct builder *b, struct cleanup *cleanup);
void run_destructor(struct builder *b, const struct cleanup *cleanup);

/* These do nothing in C. */
void begin_full_expression(struct builder *b, struct full_expression *full);
void end_full_expression(struct builder *b, const struct full_expression *full);

/* Whether an exception from here would reach a handler or leave the function. */
bool can_unwind(const struct builder *b);
bool is_in_try(const struct builder *b);
/* Right after a call with `may_throw`. */
void add_unwind_edge(struct builder *b, struct ir_pos pos);
void lower_throw(struct builder *b, const struct ast *node);
void lower_try(struct builder *b, const struct ast *node);

#endif
