/* Whole functions: their hidden parameters, what a constructor does before its body and a
 * destructor after it, and the functions that the compiler writes. */
#ifndef INDEXER_CXX_FUNCTIONS_H
#define INDEXER_CXX_FUNCTIONS_H

#include "indexer/cxx/objects.h"

void lower_cxx_function(struct builder *b);
/* Every way out but an exception, once the cleanups have run. */
void end_function(struct builder *b, enum ir_exit_origin origin, struct ir_pos pos,
                  const struct ir_expr *value);
void lower_implicit(struct lowering *lowering, const struct class_info *class, enum special kind,
                    struct arena *arena, ir_body_vec *out);

/* A variable of static storage whose initializer runs code. */
bool is_made_at_run_time(struct lowering *lowering, const struct ast *variable);
void initialize_static(struct builder *b, const struct ast *variable);
/* For one outside functions: the body becomes a function that runs at the program's start. */
void lower_start_up(struct builder *b);

#endif
