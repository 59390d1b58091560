#include "indexer/cxx/calls.h"

#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/cxx/virtuals.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

bool is_passed_by_address(struct types *types, CXType type)
{
    const struct class_info *class = class_of(types, type);
    return !is_plain(class) && !is_bare_pointer(class);
}

bool has_object(CXCursor function)
{
    return is_function_kind(function.kind) && function.kind != CXCursor_FunctionDecl &&
           !clang_CXXMethod_isStatic(function);
}

bool takes_object_last(struct builder *b, CXCursor method)
{
    return !strcmp(unit_symbol_of(b->lowering->unit, method)->name, "operator()");
}

bool is_noexcept(struct builder *b, CXType function)
{
    const char *text = take_string(b->arena, clang_getTypeSpelling(function));
    return ends_with(text, " noexcept") || ends_with(text, " throw()") ||
           ends_with(text, " noexcept(true)");
}

CXCursor default_argument(CXCursor function, unsigned index)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(function, index));
    return clang_Cursor_isNull(value) ? clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(
                                            clang_getCanonicalCursor(function), index))
                                      : value;
}

const struct ir_expr *scalar_for(struct builder *b, CXType type, const struct argument *argument)
{
    if (argument->node && bare(argument->node)->kind == CXCursor_InitListExpr) {
        struct object object = new_object(b, type, position_of(b, argument->node));
        initialize(b, object, argument, object.at->pos);
        return object.at;
    }
    if (argument->node)
        return converted_from(b, lower_value(b, argument->node), type_of_node(argument->node),
                              type);
    return converted_from(b, value_of_argument(b, argument), argument->object.type, type);
}

static const struct ir_expr *pass(struct builder *b, CXType param, const struct argument *argument,
                                  struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, param);
    if (!argument->node && !argument->object.at)
        return make_unknown(b,
                            is_passed_by_address(b->types, param)
                                ? pointer_to(b->types, &void_type)
                                : decayed(b->types, type_from(b->types, param)),
                            pos);
    if (param.kind == CXType_Invalid) /* behind the `...` */
        return argument->node ? lower_value(b, argument->node) : as_value(b, argument->object.at);
    if (is_reference(param))
        return bind_reference(b, referred(param), argument, pos);
    if (!class)
        return scalar_for(b, param, argument);
    struct object copy = new_object(b, param, pos);
    initialize(b, copy, argument, pos);
    if (!is_passed_by_address(b->types, param))
        return copy.at; /* a bare pointer is the callee's to destroy */
    end_with_expression(b, copy, pos);
    return address_of_lvalue(b, copy.at);
}

struct argument_list {
    expr_vec values;
    string_vec names;
};

static void add_argument(struct builder *b, struct argument_list *list, const struct ir_expr *value,
                         const char *name)
{
    VEC_PUSH_IN(b->arena, &list->values, value);
    VEC_PUSH_IN(b->arena, &list->names, name && *name ? name : NULL);
}

static bool has_later_effects(const struct call_plan *plan, size_t index)
{
    for (size_t i = index + 1; i < plan->args.count; i++)
        if (plan->args.items[i].node && has_descendant(plan->args.items[i].node, is_effect))
            return true;
    return false;
}

static void pass_arguments(struct builder *b, const struct call_plan *plan, CXType type,
                           struct argument_list *list)
{
    int declared = clang_getNumArgTypes(type);
    size_t count = declared > (int)plan->args.count ? (size_t)declared : plan->args.count;
    for (unsigned i = 0; i < count; i++) {
        struct argument argument =
            i < plan->args.count ? plan->args.items[i] : (struct argument){0};
        bool is_declared = !plan->pointer && (int)i < declared;
        if (!argument.node && !argument.object.at && is_declared &&
            !clang_Cursor_isNull(default_argument(plan->function, i)))
            argument.node = detached(b, default_argument(plan->function, i));
        unsigned before = b->effect_count;
        const struct ir_expr *value = pass(b, clang_getArgType(type, i), &argument, plan->pos);
        if (b->effect_count != before && is_scalar(value->type) && has_later_effects(plan, i))
            value = saved(b, value);
        add_argument(b, list, value,
                     is_declared
                         ? take_string(b->arena, clang_getCursorSpelling(clang_Cursor_getArgument(
                                                     clang_getCanonicalCursor(plan->function), i)))
                         : NULL);
    }
}

/* The text of the arguments must line up with their values. */
static struct ir_pos spell(struct builder *b, const struct call_plan *plan, struct ir_call *call)
{
    if (!plan->node) {
        call->written_as = call->callee->kind == IR_FUNCTION ? call->callee->global->name
                           : plan->pointer
                               ? "(...)"
                               : unit_symbol_of(b->lowering->unit, plan->function)->full_name;
        return plan->pos;
    }
    struct ir_pos pos = spell_call(b, plan->node, call);
    if (plan->self && !call->from_macro && call->param_count && call->param_names[0] &&
        !strcmp(call->param_names[0], "this")) {
        const char **texts = ARENA_ARRAY(b->arena, const char *, call->written_arg_count + 1);
        texts[0] = text_before_member(b, plan->node->first);
        for (uint32_t i = 0; i < call->written_arg_count; i++)
            texts[i + 1] = call->written_args[i];
        call->written_args = texts;
        call->written_arg_count++;
    }
    return pos;
}

static const struct ir_expr *emit_invocation(struct builder *b, struct ir_call *call,
                                             const struct ir_type *result, struct ir_pos pos)
{
    const struct ir_expr *target =
        result->kind == IR_TYPE_VOID ? NULL : add_temporary(b, result, pos);
    if (b->body->is_initializer) {
        b->body->unknown_count++;
        return make_unknown(b, result, pos);
    }
    call->is_cleanup = b->cxx.is_cleaning;
    call->is_guarded = b->cxx.is_guarding;
    call->may_throw &= can_unwind(b);
    emit(b, (struct ir_insn){IR_CALL, pos, target, .call = call});
    if (call->may_throw)
        add_unwind_edge(b, pos);
    if (call->never_returns)
        end_block(b, IR_UNREACHABLE, IR_FROM_FLOW, pos, NULL);
    return target ? target : make_unknown(b, &void_type, pos);
}

const struct ir_expr *finish_call(struct builder *b, const struct call_plan *plan,
                                  struct ir_call *call, CXType result)
{
    const struct class_info *class = class_of(b->types, result);
    bool is_dropped = plan->use != USE_VALUE && is_plain(class);
    call->cast_to_void = plan->use == USE_VOID;
    const struct ir_expr *value = emit_invocation(
        b, call, is_dropped ? &void_type : decayed(b->types, type_from(b->types, result)),
        spell(b, plan, call));
    if (is_dropped)
        return value;
    if (is_reference(result))
        return value->type->target->kind == IR_TYPE_FUNCTION
                   ? value
                   : pointee(b, value, referred(result)).at;
    if (!plan->into && is_plain(class))
        return value;
    struct object object = plan->into ? *plan->into : new_object(b, result, value->pos);
    emit_assign(b, value->pos, object.at, value);
    if (!plan->into)
        end_with_expression(b, object, value->pos);
    return object.at;
}

const struct ir_expr *make_call(struct builder *b, const struct call_plan *plan)
{
    if (!plan->pointer && !plan->is_virtual && is_in_library(b->lowering->unit, plan->function))
        return call_library(b, plan);
    CXType type = plan->pointer ? plan->type : clang_getCursorType(plan->function);
    CXType result = clang_getResultType(type);
    struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
    struct argument_list list = {0};
    const struct ir_expr *self = !plan->self     ? NULL
                                 : plan->pointer ? address_of_lvalue(b, plan->self->at)
                                                 : receiver_for(b, *plan->self, plan->function);
    bool is_self_last = self && !plan->pointer && takes_object_last(b, plan->function);

    if (self && (plan->is_virtual || has_later_effects(plan, SIZE_MAX)) &&
        self->kind != IR_ADDRESS && depth_of_expr(self) > 3)
        self = saved(b, self);
    if (self && !is_self_last)
        add_argument(b, &list, self, "this");
    pass_arguments(b, plan, type, &list);
    bool returns_in_memory = is_passed_by_address(b->types, result);
    struct object made = !returns_in_memory ? (struct object){0}
                         : plan->into       ? *plan->into
                                            : new_object(b, result, plan->pos);
    if (returns_in_memory)
        add_argument(b, &list, address_of_lvalue(b, made.at), "return");
    if (is_self_last || plan->closure)
        add_argument(b, &list, is_self_last ? self : plan->closure, "this");

    call->callee = plan->pointer      ? plan->pointer
                   : plan->is_virtual ? virtual_function(b, self, plan->function, plan->pos)
                                      : make_global(b, plan->function, plan->pos);
    call->args = list.values.items;
    call->arg_count = (uint32_t)list.values.count;
    call->param_names = list.names.items;
    call->param_count = plan->pointer ? 0
                        : clang_isFunctionTypeVariadic(type)
                            ? (uint32_t)clang_getNumArgTypes(type) + (self != NULL)
                            : call->arg_count;
    call->never_returns = !plan->pointer && !plan->is_virtual && never_returns(b, plan->function);
    call->may_throw =
        (plan->pointer || plan->function.kind != CXCursor_Destructor) && !is_noexcept(b, type);
    if (self && !plan->pointer && plan->function.kind == CXCursor_Constructor &&
        is_stable(b, self)) {
        const struct ir_expr *nothing = finish_call(b, plan, call, result);
        /* Again, as the constructor's summary does not tell which table it is. */
        if (class_around(b->types, plan->function) == class_of(b->types, plan->self->type))
            set_tables(b, *plan->self, plan->pos);
        return nothing;
    }
    if (!returns_in_memory)
        return finish_call(b, plan, call, result);
    emit_invocation(b, call, &void_type, spell(b, plan, call));
    if (!plan->into)
        end_with_expression(b, made, plan->pos);
    return made.at;
}

static const struct ir_expr *function_with_id(struct builder *b, symbol_id id, const char *name,
                                              struct ir_pos pos)
{
    return function_by_name(
        b, arena_copy(b->arena, &(struct ir_global){id, name}, sizeof(struct ir_global)), pos);
}

const struct ir_expr *named_function(struct builder *b, const char *name, struct ir_pos pos)
{
    return function_with_id(b, symbol_key(GLOBAL_SCOPE, KIND_FUNCTION, name), name, pos);
}

const struct ir_expr *implicit_function(struct builder *b, const struct class_info *class,
                                        enum special kind, struct ir_pos pos)
{
    struct unit_symbol symbol = special_symbol(b->lowering->unit, class->symbol, kind);
    demand(b->lowering, (struct demand){DEMAND_SPECIAL, class->declaration, kind});
    return function_with_id(b, symbol.id, symbol.full_name, pos);
}

static struct ir_call *simple_call(struct builder *b, const struct ir_expr *callee,
                                   const expr_vec *args)
{
    struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
    call->callee = callee;
    call->args = ARENA_ARRAY(b->arena, const struct ir_expr *, args->count);
    VEC_EACH (arg, args)
        call->args[call->arg_count++] = *arg;
    call->written_as = callee->kind == IR_FUNCTION ? callee->global->name : "(...)";
    return call;
}

void call_implicit(struct builder *b, enum special kind, struct object to,
                   const struct object *from, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, to.type);
    const CXCursor *destructor = kind == SPECIAL_DESTRUCTOR ? virtual_destructor_of(class) : NULL;
    const struct ir_expr *args[] = {destructor ? receiver_for(b, to, *destructor)
                                               : address_of_lvalue(b, to.at),
                                    from ? address_of_lvalue(b, from->at) : NULL};
    struct ir_call *call =
        simple_call(b, implicit_function(b, class, kind, pos), &(expr_vec){args, from ? 2 : 1});
    call->may_throw = kind != SPECIAL_DESTRUCTOR;
    emit_invocation(b, call, &void_type, pos);
}

const struct ir_expr *call_by_name(struct builder *b, const char *name, const expr_vec *args,
                                   const struct ir_type *result, struct ir_pos pos)
{
    return call_pointer(b, named_function(b, name, pos), args, result, pos);
}

const struct ir_expr *call_pointer(struct builder *b, const struct ir_expr *callee,
                                   const expr_vec *args, const struct ir_type *result,
                                   struct ir_pos pos)
{
    struct ir_call *call = simple_call(b, callee, args);
    call->cast_to_void = result->kind == IR_TYPE_VOID;
    return emit_invocation(b, call, result, pos);
}
