/* Calls, in a form that C could have written.
 *
 * A method's object is its first argument, but the last for `operator()`, so that a lambda can
 * stand in for a plain function. A reference is a pointer. An object that is not plain is passed by
 * the address of a copy, and returned through a pointer that follows the arguments. */
#ifndef INDEXER_CXX_CALLS_H
#define INDEXER_CXX_CALLS_H

#include "indexer/cxx/objects.h"

typedef VEC(const struct ir_expr *) expr_vec;

struct call_plan {
    CXCursor function;             /* unless there is a `pointer` */
    const struct ir_expr *pointer; /* to a function of that `type` */
    CXType type;
    const struct object *self;
    const struct ir_expr *closure; /* for a `pointer` that may be an `operator()`; or NULL */
    argument_vec args;             /* one without a node or an object is the default */
    const struct object *into;     /* for a result of class type; NULL for a temporary */
    const struct ast *node;        /* if the callee's name is written */
    struct ir_pos pos;
    enum use use;
    bool is_virtual;
};

const struct ir_expr *make_call(struct builder *b, const struct call_plan *plan);
/* Emits a call whose arguments are ready, and returns its result as `plan` wants it. */
const struct ir_expr *finish_call(struct builder *b, const struct call_plan *plan,
                                  struct ir_call *call, CXType result);
/* A special member that the compiler writes. */
void call_implicit(struct builder *b, enum special kind, struct object to,
                   const struct object *from, struct ir_pos pos);
/* A function that has no declaration. */
const struct ir_expr *call_by_name(struct builder *b, const char *name, const expr_vec *args,
                                   const struct ir_type *result, struct ir_pos pos);
/* One whose type is not known. */
const struct ir_expr *call_pointer(struct builder *b, const struct ir_expr *callee,
                                   const expr_vec *args, const struct ir_type *result,
                                   struct ir_pos pos);
const struct ir_expr *named_function(struct builder *b, const char *name, struct ir_pos pos);
const struct ir_expr *implicit_function(struct builder *b, const struct class_info *class,
                                        enum special kind, struct ir_pos pos);

bool is_passed_by_address(struct types *types, CXType type);
bool takes_object_last(struct builder *b, CXCursor method);
bool has_object(CXCursor function);
bool is_noexcept(struct builder *b, CXType function);
const struct ir_expr *scalar_for(struct builder *b, CXType type, const struct argument *argument);
/* A null cursor if it has none. */
CXCursor default_argument(CXCursor function, unsigned index);

/* call_syntax.c. NULL for a call that is lowered as in C. */
const struct ir_expr *lower_cxx_call(struct builder *b, const struct ast *node, enum use use,
                                     const struct object *into);
bool is_constructor_call(const struct ast *node);
/* As declared, so perhaps a reference. */
CXType result_type_of_call(const struct ast *node);
argument_vec call_arguments(struct builder *b, const struct ast *node, CXCursor function);
bool is_moved_from(struct builder *b, const struct ast *node);
/* The object of `p->member`, `x.member` or `member`. */
struct object object_before(struct builder *b, const struct ast *member);

#endif
