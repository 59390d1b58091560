/* What entries say under `does`: calls that do the same thing, grouped under one name, each with
 * the formulas that lead to its operands. A rule about `post-send` thus serves every way to send.
 */
#ifndef LINT_FORMULAS_OPERATIONS_H
#define LINT_FORMULAS_OPERATIONS_H

#include "lint/formulas/syntax.h"
#include "model/formula.h"

struct named_formula {
    const char *name;
    const struct formula *formula;
};

typedef VEC(struct named_formula) named_formula_vec;

struct operation {
    const char *name;
    VEC(const struct operation_row *) rows;
    bool is_watched; /* some rule of this checker is about it */
};

struct operation_row {
    struct operation *operation;
    named_formula_vec operands;
    /* If `has_known_effect`, the call changes these and nothing else. */
    bool has_known_effect;
    formula_vec writes;
    /* Properties that the objects in `receivers` have from now on. */
    named_formula_vec gives;
    formula_vec receivers;
    /* Argument `list_arg` heads a list, chained by the member `link`; or `link` is NULL. */
    int list_arg;
    const char *link;
};

typedef VEC(const struct operation_row *) operation_row_vec;

struct operations {
    struct formula_pool *formulas;
    struct strmap by_name;     /* -> struct operation */
    struct name_table by_call; /* -> operation_row_vec */
};

bool operations_load(struct operations *operations, struct lint *lint,
                     struct formula_pool *formulas, struct error *err);
void operations_free(struct operations *operations);

/* What the keys `on` (an operation) or `calls` (functions) of `node` select; it becomes watched. */
const struct operation *operations_select(struct operations *operations,
                                          const struct yaml_node *node, struct error *err);
/* Fails if a formula read since the pool had `first` nodes names an operand that no row has. */
bool operations_check_names(const struct operations *operations, const struct operation *operation,
                            size_t first, struct error *err);

/* `callee` may be NULL for the one that the call names. */
operation_row_vec operations_of_call(const struct operations *operations,
                                     const struct ir_call *call, const struct ir_global *callee);
/* The row by which the call is `operation`; or NULL. */
const struct operation_row *operations_match(const struct operations *operations,
                                             const struct operation *operation,
                                             const struct call_event *event);
const struct operation_row *operations_row_of(const struct operations *operations,
                                              const struct operation *operation,
                                              const struct ir_call *call);
bool operations_has_call(const struct operations *operations, const struct operation *operation,
                         const struct ir_body *body);
bool operations_any_watched(const struct operations *operations, const struct ir_body *body);

const struct formula *operation_operand(const struct operation_row *row, const char *name);
/* The first argument that a formula reads; or -1. */
int operation_argument(const struct operation_row *row, const struct formula *formula);
/* The argument behind an operand, if the call is `operation`, which may be NULL; else NULL. */
const struct ir_expr *operations_written(const struct operations *operations,
                                         const struct operation *operation,
                                         const struct ir_call *call, const char *name);

#endif
