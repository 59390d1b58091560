/* Pointers that are filled by a function's name, as by `dlsym`.
 *
 * A name and a pointer belong together if the result of a call that is given the name is stored in
 * the pointer, if one call is given the name and the pointer's address, or if one row of a table
 * has both. Any helper or macro around `dlsym` has one of these forms. */
#ifndef IR_LOADS_H
#define IR_LOADS_H

#include "base/vec.h"
#include "ir/ir.h"

struct ir_load {
    uint64_t slot; /* see ir_slot_of() */
    const char *name;
    struct ir_pos pos;
};

typedef VEC(struct ir_load) ir_load_vec;
typedef bool ir_name_filter(const void *context, const char *name);

/* Only the names that `is_wanted` accepts count. The result points into the body. */
ir_load_vec ir_find_loads(const struct ir_body *body, ir_name_filter *is_wanted,
                          const void *context, struct arena *arena);
/* A key for the member, global, local or fixed element that `lvalue` is; 0 for anything else. */
uint64_t ir_slot_of(const struct ir_body *body, const struct ir_expr *lvalue);

#endif
