/* Calls of the standard library. Those that rules/cxx.yaml describes become plain loads, stores and
 * calls at the user's line, on members of our own. See library_calls.c, and a file for each family.
 */
#ifndef INDEXER_CXX_LIBRARY_CALLS_H
#define INDEXER_CXX_LIBRARY_CALLS_H

#include "indexer/cxx/calls.h"

const struct ir_expr *call_library(struct builder *b, const struct call_plan *plan);
/* Also for a class of the user's whose constructor cannot be told. */
void construct_in_library(struct builder *b, struct object object, const argument_vec *args,
                          struct ir_pos pos);
void run_library_special(struct builder *b, enum special kind, struct object to,
                         const struct object *from, struct ir_pos pos);

struct library_use {
    struct builder *builder;
    const struct class_info *class;
    struct object self;
    argument_vec args;
    struct ir_pos pos;
    const struct call_plan *plan; /* of a method */
};

/* Any of these may be NULL, and returns false or NULL for what it leaves to a call by name. */
struct library_family {
    void (*special)(const struct library_use *use, enum special kind, const struct object *from);
    bool (*construct)(const struct library_use *use);
    const struct ir_expr *(*method)(const struct library_use *use,
                                    enum library_operation operation);
};

extern const struct library_family owner_family, guard_family, container_family, optional_family,
    function_family;

/* owners.c */
const struct ir_expr *owned_pointer(struct builder *b, struct object owner);
void make_owned(struct builder *b, struct object owner, const argument_vec *args,
                struct ir_pos pos);
/* guards.c */
const struct ir_expr *guarded_mutex(struct builder *b, struct object guard);
void lock_in_any_order(struct builder *b, struct object lockable, struct ir_pos pos);
/* containers.c: the address of the first of a range's elements, which are of `type`. NULL if
 * only its own `begin` knows. */
const struct ir_expr *first_element(struct builder *b, struct object range, CXType type);
/* wrappers.c */
const struct ir_expr *function_code(struct builder *b, struct object function);
const struct ir_expr *function_closure(struct builder *b, struct object function);

#endif
