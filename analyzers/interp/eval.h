/* Expressions and the instructions that are no calls, on one path. */
#ifndef ANALYZERS_INTERP_EVAL_H
#define ANALYZERS_INTERP_EVAL_H

#include "analyzers/interp/memory.h"

/* Where an lvalue is. */
struct target {
    uint32_t slot; /* if it is a register */
    bool is_reg;
    struct extent at;
    value_id pointer; /* what was dereferenced to get there, or 0 */
};

/* Never 0. A record's value is its address. */
value_id eval(struct path *path, const struct ir_expr *expr);
/* The same without hooks, and without taking any pointer for valid. */
value_id eval_quietly(struct path *path, const struct ir_expr *expr);
struct target locate(struct path *path, const struct ir_expr *lvalue);
struct target locate_local(struct path *path, uint32_t local);
/* Moves from a record to one of its members. */
void step_to_member(struct extent *at, const struct ir_field *field);
value_id address_of(struct interp *run, const struct extent *at);
/* `value` is as eval() gives it for `type`; 0 is any. No hook runs. */
void write_target(struct path *path, const struct target *target, const struct ir_type *type,
                  value_id value);

void execute(struct path *path, const struct ir_insn *insn);

#endif
