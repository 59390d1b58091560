/* `optional` is its value and whether it has one. `function` is a pointer to code and one to the
 * closure, which is shared by copies and never destroyed. */
#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/values.h"

static struct object value_in(struct builder *b, struct object optional)
{
    CXType type = template_argument(class_of(b->types, optional.type), 0);
    return (struct object){hidden_member(b, optional, NULL, 0, type_from(b->types, type)), type};
}

static const struct ir_expr *is_engaged(struct builder *b, struct object optional)
{
    int64_t size = clang_Type_getSizeOf(value_in(b, optional).type);
    return hidden_member(b, optional, "has_value()", size > 0 ? size : 0, &bool_type);
}

static void set_engaged(const struct library_use *use, bool is_set)
{
    struct builder *b = use->builder;
    emit_assign(b, use->pos, is_engaged(b, use->self),
                make_constant(b, &bool_type, use->pos, is_set));
}

static void run_optional_special(const struct library_use *use, enum special kind,
                                 const struct object *from)
{
    struct builder *b = use->builder;
    if (kind == SPECIAL_DESTRUCTOR || kind == SPECIAL_COPY_ASSIGN || kind == SPECIAL_MOVE_ASSIGN) {
        struct block *after = begin_if(b, is_engaged(b, use->self), use->pos);
        run_special(b, SPECIAL_DESTRUCTOR, value_in(b, use->self), NULL, use->pos);
        enter(b, after, use->pos);
    }
    if (kind != SPECIAL_DESTRUCTOR)
        set_engaged(use, false);
    if (!from)
        return;
    struct block *after = begin_if(b, is_engaged(b, *from), use->pos);
    struct object source = value_in(b, *from);
    run_special(b,
                kind == SPECIAL_MOVE || kind == SPECIAL_MOVE_ASSIGN ? SPECIAL_MOVE : SPECIAL_COPY,
                value_in(b, use->self), &source, use->pos);
    set_engaged(use, true);
    enter(b, after, use->pos);
}

static void fill_optional(const struct library_use *use, const argument_vec *args)
{
    construct_from(use->builder, value_in(use->builder, use->self), args, use->pos);
    set_engaged(use, true);
}

static bool construct_optional(const struct library_use *use)
{
    enum library_kind first = library_kind_of(class_of_argument(use->builder, use->args.items));
    if (first == LIBRARY_EMPTY_TAG && use->args.count == 1)
        set_engaged(use, false);
    else if (first == LIBRARY_EMPTY_TAG)
        fill_optional(use, &(argument_vec){use->args.items + 1, use->args.count - 1});
    else if (first != LIBRARY_OPTIONAL)
        fill_optional(use, &use->args);
    return first != LIBRARY_OPTIONAL;
}

/* `emplace` is a reset with a result. */
static const struct ir_expr *call_optional_method(const struct library_use *use,
                                                  enum library_operation operation)
{
    struct builder *b = use->builder;
    if (operation == DOES_TEST)
        return is_engaged(b, use->self);
    if (operation == DOES_RESET ||
        (operation == DOES_ASSIGN &&
         library_kind_of(class_of_argument(b, use->args.items)) != LIBRARY_OPTIONAL &&
         !is_plain(use->class))) {
        run_optional_special(use, SPECIAL_DESTRUCTOR, NULL);
        set_engaged(use, false);
        if (operation == DOES_ASSIGN)
            construct_optional(use);
        else if (is_reference(clang_getCursorResultType(use->plan->function)))
            fill_optional(use, &use->args);
        return operation == DOES_ASSIGN ? use->self.at : value_in(b, use->self).at;
    }
    return operation == DOES_GET           ? address_of_lvalue(b, value_in(b, use->self).at)
           : operation == DOES_DEREFERENCE ? value_in(b, use->self).at
                                           : NULL;
}

const struct library_family optional_family = {run_optional_special, construct_optional,
                                               call_optional_method};

const struct ir_expr *function_code(struct builder *b, struct object function)
{
    CXType signature = template_argument(class_of(b->types, function.type), 0);
    return hidden_member(b, function, "target()", 0,
                         pointer_to(b->types, type_from(b->types, signature)));
}

const struct ir_expr *function_closure(struct builder *b, struct object function)
{
    const struct ir_type *type = pointer_to(b->types, &void_type);
    return hidden_member(b, function, "closure", type->size, type);
}

static void run_function_special(const struct library_use *use, enum special kind,
                                 const struct object *from)
{
    (void)kind, (void)from;
    emit(use->builder, (struct ir_insn){IR_ZERO, use->pos, use->self.at});
}

static bool construct_function(const struct library_use *use)
{
    struct builder *b = use->builder;
    const struct argument *given = use->args.items;
    const struct class_info *class = class_of_argument(b, given);
    if (use->args.count != 1 || (class && class->library) ||
        type_of_argument(given).kind == CXType_MemberPointer)
        return false;
    const struct ir_expr *closure = function_closure(b, use->self);
    struct object callable = {class ? NULL : value_of_argument(b, given)};
    if (class) {
        const struct ir_expr *place = in_temporary(b, make_unknown(b, closure->type, use->pos));
        callable = pointee(b, place, class->type);
        initialize(b, callable, given, use->pos);
        emit_assign(b, use->pos, closure, place);
    }
    emit_assign(b, use->pos, function_code(b, use->self), code_of(b, callable));
    return true;
}

static const struct ir_expr *call_function_method(const struct library_use *use,
                                                  enum library_operation operation)
{
    struct builder *b = use->builder;
    return operation == DOES_CALL   ? invoke(b, use->self, *use->plan)
           : operation == DOES_TEST ? converted(b, function_code(b, use->self), &bool_type)
                                    : NULL;
}

const struct library_family function_family = {run_function_special, construct_function,
                                               call_function_method};
