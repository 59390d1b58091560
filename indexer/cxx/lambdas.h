/* Lambdas, and whatever else can be called. */
#ifndef INDEXER_CXX_LAMBDAS_H
#define INDEXER_CXX_LAMBDAS_H

#include "indexer/cxx/calls.h"

/* Fills in what it captures, and demands its function. */
void make_closure(struct builder *b, struct object closure, const struct ast *node);
/* In that function: makes each captured name stand for its member. */
void bind_captures(struct builder *b, struct object closure);

/* The function that calling the object runs; unknown if that is not one function. */
const struct ir_expr *code_of(struct builder *b, struct object callable);
/* A function, a pointer to one, a `std::function` or an object with an `operator()`. */
const struct ir_expr *invoke(struct builder *b, struct object callable, struct call_plan plan);

#endif
