/* The byte order of expressions. Types and tables say which are big-endian; a variable, member or
 * result of a plain type has the orders of all that the program stores in it. */
#ifndef LINT_CHECKS_ORDERS_H
#define LINT_CHECKS_ORDERS_H

#include "lint/formulas/syntax.h"

/* Bits. A value with none fits any order, as 0 does. */
enum order {
    ORDER_BIG = 1,
    ORDER_HOST = 2,
    ORDER_PLAIN = 4,         /* of a plain type, and from outside */
    ORDER_SWAPPED = 8,       /* converted from something unknown, and so whichever is needed */
    ORDER_IS_CONVERTED = 16, /* of a variable: somewhere it is swapped, or goes back on the wire */
    ORDER_IN_PLACE = 32,     /* of a variable: somewhere it is replaced by its own conversion */
};

struct order_facts {
    string_vec big_types, big_members, host_members;
    struct name_table swaps;                         /* calls */
    struct name_table big_arguments, host_arguments; /* call -> a bit for each argument */
};

struct orders {
    const struct order_facts *facts;
    struct task *task;
    struct map variables; /* -> orders, with those that the function itself stores */
    bool has_changed;
};

/* Works out the task's function, and states what it stores in the variables that others see. Its
 * pass is to be repeated until it states nothing new. The caller frees `variables`. */
void orders_infer(struct orders *orders);

unsigned order_of(const struct orders *orders, const struct ir_body *body,
                  const struct ir_expr *expr);
/* The order that a store to the lvalue, or an argument, must have; or 0. */
unsigned order_wanted(const struct orders *orders, const struct ir_body *body,
                      const struct ir_expr *lvalue);
unsigned order_wanted_by_call(const struct orders *orders, const struct ir_call *call,
                              uint32_t index);
bool order_is_swap(const struct orders *orders, const struct ir_call *call);
/* True if somewhere the lvalue's variable is converted, so that it is meant to be big-endian. */
bool order_is_converted_later(const struct orders *orders, const struct ir_body *body,
                              const struct ir_expr *lvalue);

#endif
