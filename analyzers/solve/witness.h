/* Witnesses: the steps that lead to a fault, as people read them. */
#ifndef ANALYZERS_SOLVE_WITNESS_H
#define ANALYZERS_SOLVE_WITNESS_H

#include "analyzers/interp/checker.h"
#include "analyzers/program.h"

struct code_place code_place_in(const struct function *function, struct ir_pos pos);
/* A position in a frame. Inside a small inline that the interpreter applied by itself, it is the
 * call that the user wrote. */
struct code_place code_place_on_path(const struct frame *frame, struct ir_pos pos);

void witness_add(witness_vec *witness, struct arena *arena, struct code_place place,
                 const char *format, ...) PRINTF_LIKE(4, 5);
/* Adds the steps of a path that come after `from` (NULL: all), up to and with `to`: the branches
 * and jumps that matter most, and the calls that were stepped into and not left. Notes are left
 * out: add a step for each between two calls of this. */
void witness_add_trace(witness_vec *witness, struct arena *arena, const struct step *from,
                       const struct step *to);

#endif
