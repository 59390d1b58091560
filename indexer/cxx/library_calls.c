#include "indexer/cxx/library_calls.h"

#include <string.h>

#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static const struct library_family *family_of(const struct class_info *class)
{
    static const struct library_family none;
    static const struct library_family *const FAMILIES[LIBRARY_KIND_COUNT + 1] = {
        [LIBRARY_SOLE_OWNER] = &owner_family,    [LIBRARY_SHARED_OWNER] = &owner_family,
        [LIBRARY_OPTIONAL] = &optional_family,   [LIBRARY_GUARD] = &guard_family,
        [LIBRARY_MOVABLE_GUARD] = &guard_family, [LIBRARY_SEQUENCE] = &container_family,
        [LIBRARY_MAP] = &container_family,       [LIBRARY_ARRAY] = &container_family,
        [LIBRARY_PAIR] = &container_family,      [LIBRARY_ITERATOR] = &container_family,
        [LIBRARY_FUNCTION] = &function_family,
    };
    return FAMILIES[library_kind_of(class)] ? FAMILIES[library_kind_of(class)] : &none;
}

void run_library_special(struct builder *b, enum special kind, struct object to,
                         const struct object *from, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, to.type);
    family_of(class)->special(&(struct library_use){b, class, to, .pos = pos}, kind, from);
}

/* What the callee can get at: a number or a pointer itself, a lambda's function, a guard's mutex.
 */
static void pass_to_unknown(struct builder *b, const struct argument *argument, CXType param,
                            expr_vec *values)
{
    if (!argument->node && !argument->object.at)
        return;
    const struct ast *node = argument->node ? bare(argument->node) : NULL;
    if (node && node->kind == CXCursor_InitListExpr) {
        AST_EACH_CHILD (item, node)
            pass_to_unknown(b, &(struct argument){item, .is_moved = is_moved_from(b, item)},
                            (CXType){CXType_Invalid}, values);
        return;
    }
    const struct class_info *class = class_of_argument(b, argument);
    bool may_change = clang_getCanonicalType(param).kind == CXType_LValueReference &&
                      !clang_isConstQualifiedType(referred(param));
    if (!class && !may_change) {
        const struct ir_expr *value = value_of_argument(b, argument);
        if (value->type->kind != IR_TYPE_VOID)
            VEC_PUSH_IN(b->arena, values, value);
        return;
    }
    struct object object = object_of_argument(b, argument);
    const struct ir_expr *value =
        object.at->kind == IR_FUNCTION ? object.at : address_of_lvalue(b, object.at);
    if (library_kind_of(class) == LIBRARY_MOVABLE_GUARD) {
        value = guarded_mutex(b, object);
    } else if (class &&
               (is_closure(class->declaration) || library_kind_of(class) == LIBRARY_FUNCTION)) {
        VEC_PUSH_IN(b->arena, values, code_of(b, object));
    } else if (is_bare_pointer(class) && argument->is_moved) {
        value = in_temporary(b, object.at);
        run_special(b, SPECIAL_DEFAULT, object, NULL, value->pos);
    }
    VEC_PUSH_IN(b->arena, values, value);
}

void construct_in_library(struct builder *b, struct object object, const argument_vec *args,
                          struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, object.type);
    const struct library_family *family = family_of(class);
    if (family->construct && family->construct(&(struct library_use){b, class, object, *args, pos}))
        return;
    const char *name = class->library ? library_name_of(b->lowering->unit, class->declaration)
                                      : class->symbol->full_name;
    expr_vec values = {0};
    VEC_PUSH_IN(b->arena, &values, address_of_lvalue(b, object.at));
    VEC_EACH (arg, args)
        pass_to_unknown(b, arg, (CXType){CXType_Invalid}, &values);
    b->body->unknown_count += !class->library;
    emit(b, (struct ir_insn){IR_CLOBBER, pos, object.at});
    call_by_name(b,
                 arena_printf(b->arena, "%s::%.*s", name, (int)strcspn(class->symbol->name, "<"),
                              class->symbol->name),
                 &values, &void_type, pos);
}

static const struct ir_expr *call_undescribed(struct builder *b, const struct call_plan *plan,
                                              const char *name)
{
    CXType type = clang_getCursorType(plan->function);
    expr_vec values = {0};
    if (plan->self)
        VEC_PUSH_IN(b->arena, &values, address_of_lvalue(b, plan->self->at));
    VEC_EACH (arg, &plan->args)
        pass_to_unknown(b, arg, clang_getArgType(type, (unsigned)(arg - plan->args.items)),
                        &values);

    struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
    *call =
        (struct ir_call){named_function(b, name, plan->pos), values.items, (uint32_t)values.count,
                         .never_returns = never_returns(b, plan->function),
                         .may_throw = is_in_try(b) && !is_noexcept(b, type)};
    struct call_plan unspelled = *plan;
    unspelled.node = NULL;
    return finish_call(b, &unspelled, call, clang_getResultType(type));
}

/* Our form of each class can be moved as bytes; a class of the user's may have more to do. */
static bool can_move_as_bytes(const struct class_info *class)
{
    return is_plain(class) || class->library;
}

static const struct ir_expr *swap_bytes(struct builder *b, struct object first,
                                        struct object second, struct ir_pos pos)
{
    const struct ir_expr *kept = new_object(b, first.type, pos).at;
    emit_assign(b, pos, kept, first.at);
    emit_assign(b, pos, first.at, second.at);
    emit_assign(b, pos, second.at, kept);
    return make_unknown(b, &void_type, pos);
}

static void assign_from(struct builder *b, struct object to, const argument_vec *args,
                        struct ir_pos pos)
{
    struct object value = new_object(b, to.type, pos);
    construct_from(b, value, args, pos);
    run_special(b, SPECIAL_MOVE_ASSIGN, to, &value, pos);
}

static const struct ir_expr *call_method(struct builder *b, const struct call_plan *plan)
{
    struct object self = *plan->self;
    if (!class_of(b->types, self.type)->library)
        self = as_class(b, self, class_around(b->types, plan->function));
    const struct class_info *class = class_of(b->types, self.type);
    const struct library_family *family = family_of(class);
    struct library_use use = {b, class, self, plan->args, plan->pos, plan};
    enum library_operation operation =
        class->library ? library_method(class->library,
                                        unit_symbol_of(b->lowering->unit, plan->function)->name)
                       : DOES_UNKNOWN;

    while (use.args.count && !VEC_LAST(&use.args).node && !VEC_LAST(&use.args).object.at)
        use.args.count--;
    const struct ir_expr *value =
        operation && family->method ? family->method(&use, operation) : NULL;
    if (!value && operation == DOES_SWAP && use.args.count == 1)
        return swap_bytes(b, self, object_of_argument(b, use.args.items), plan->pos);
    if (!value && (operation == DOES_ASSIGN || operation == DOES_RESET)) {
        assign_from(b, self, &use.args, plan->pos);
        return operation == DOES_ASSIGN ? self.at : make_unknown(b, &void_type, plan->pos);
    }
    return value;
}

/* What a smart pointer, a function or an optional is compared by. */
static const struct ir_expr *compared_part(struct builder *b, const struct argument *argument)
{
    switch (library_kind_of(class_of_argument(b, argument))) {
    case LIBRARY_SOLE_OWNER:
    case LIBRARY_SHARED_OWNER:
        return owned_pointer(b, object_of_argument(b, argument));
    case LIBRARY_FUNCTION:
        return function_code(b, object_of_argument(b, argument));
    default:
        return make_constant(b, pointer_to(b->types, &void_type), b->body->pos, 0);
    }
}

static bool is_compared_as_pointer(struct builder *b, const struct argument *argument)
{
    enum library_kind kind = library_kind_of(class_of_argument(b, argument));
    return kind == LIBRARY_SOLE_OWNER || kind == LIBRARY_SHARED_OWNER || kind == LIBRARY_FUNCTION ||
           type_of_argument(argument).kind == CXType_NullPtr;
}

static bool is_iterator(struct builder *b, const struct argument *argument)
{
    return library_kind_of(class_of_argument(b, argument)) == LIBRARY_ITERATOR;
}

static const struct ir_expr *choose_extreme(struct builder *b, const struct call_plan *plan,
                                            CXType type, enum ir_expr_kind better)
{
    const struct ir_expr *result = new_object(b, type, plan->pos).at;
    emit_assign(b, plan->pos, result, scalar_for(b, type, plan->args.items));
    const struct ir_expr *other = saved(b, scalar_for(b, type, plan->args.items + 1));
    struct block *after = begin_if(b, make_binary(b, better, &int_type, other, result), plan->pos);
    emit_assign(b, plan->pos, result, other);
    enter(b, after, plan->pos);
    return result;
}

static const struct ir_expr *make_result(struct builder *b, const struct call_plan *plan,
                                         enum library_operation operation, CXType type)
{
    struct object made = plan->into ? *plan->into : new_object(b, type, plan->pos);
    if (operation == DOES_MAKE) {
        make_owned(b, made, &plan->args, plan->pos);
    } else if (operation == DOES_CONSTRUCT) {
        construct_from(b, made, &plan->args, plan->pos);
    } else {
        struct object object = object_of_argument(b, plan->args.items);
        run_special(b, SPECIAL_MOVE, made, &object, plan->pos);
        assign_from(b, object, &(argument_vec){plan->args.items + 1, 1}, plan->pos);
    }
    if (!plan->into)
        end_with_expression(b, made, plan->pos);
    return made.at;
}

static const struct ir_expr *call_function(struct builder *b, const struct call_plan *plan,
                                           enum library_operation operation)
{
    const struct argument *args = plan->args.items;
    size_t count = plan->args.count;
    CXType type = referred(clang_getCursorResultType(plan->function));
    const struct ir_type *result = type_from(b->types, type);

    if (operation == DOES_SAME && count == 1)
        return result->kind == IR_TYPE_FUNCTION
                   ? value_of_argument(b, args)
                   : pointee(b, bind_reference(b, type, args, plan->pos), type).at;
    if (operation == DOES_ADDRESS && count == 1)
        return address_of_lvalue(b, object_of_argument(b, args).at);
    if (operation == DOES_MAKE || operation == DOES_CONSTRUCT ||
        (operation == DOES_EXCHANGE && count == 2))
        return make_result(b, plan, operation, type);
    if (operation == DOES_LOCK) {
        VEC_EACH (arg, &plan->args)
            lock_in_any_order(b, object_of_argument(b, arg), plan->pos);
        return make_unknown(b, result, plan->pos);
    }
    if (count != 2)
        return NULL;
    if (operation == DOES_SWAP &&
        can_move_as_bytes(class_of(b->types, element_of(type_of_argument(args))))) {
        struct object first = object_of_argument(b, args);
        return swap_bytes(b, first, object_of_argument(b, args + 1), plan->pos);
    }
    if ((operation == DOES_LEAST || operation == DOES_GREATEST) && ir_is_integer(result) &&
        is_reference(clang_getCursorResultType(plan->function)))
        return choose_extreme(b, plan, type, operation == DOES_LEAST ? IR_LT : IR_GT);
    if ((operation == DOES_EQUAL || operation == DOES_UNEQUAL) && is_iterator(b, args) &&
        is_iterator(b, args + 1)) {
        object_of_argument(b, args);
        object_of_argument(b, args + 1);
        return make_unknown(b, result, plan->pos);
    }
    if ((operation == DOES_EQUAL || operation == DOES_UNEQUAL) && is_compared_as_pointer(b, args) &&
        is_compared_as_pointer(b, args + 1)) {
        const struct ir_expr *left = compared_part(b, args);
        return make_binary(b, operation == DOES_EQUAL ? IR_EQ : IR_NE, result, left,
                           compared_part(b, args + 1));
    }
    return NULL;
}

const struct ir_expr *call_library(struct builder *b, const struct call_plan *plan)
{
    const char *name = library_name_of(b->lowering->unit, plan->function);
    const struct ir_expr *value =
        plan->self ? call_method(b, plan) : call_function(b, plan, library_function(name));
    if (!value)
        return call_undescribed(b, plan, name);
    return plan->use == USE_VALUE ? value : make_unknown(b, &void_type, plan->pos);
}
