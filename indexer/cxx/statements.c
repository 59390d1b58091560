#include "indexer/cxx/expressions.h"

#include "indexer/cxx/functions.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/cxx/recovery.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

/* `auto [a, b] = ...` names the parts of an unnamed variable. */
static void bind_parts(struct builder *b, const struct ast *declaration, struct object whole)
{
    const struct class_info *class = class_of(b->types, whole.type);
    const member_vec *members = class && (!class->library || library_kind_of(class) == LIBRARY_PAIR)
                                    ? members_of(b->types, class->type)
                                    : &(member_vec){0};
    size_t index = 0;
    AST_EACH_CHILD (name, declaration) {
        if (name->kind != CXCursor_UnexposedDecl)
            continue;
        struct ir_pos pos = position_of(b, name);
        struct object part =
            index < members->count
                ? member_of(b, whole, members->items[index++], pos)
                : pointee(
                      b,
                      call_pointer(
                          b, make_unknown(b, pointer_to(b->types, &void_type), pos),
                          &(expr_vec){&(const struct ir_expr *){address_of_lvalue(b, whole.at)}, 1},
                          pointer_to(b->types, type_of(b, name)), pos),
                      type_of_node(name));
        bind_name(b, name->cursor,
                  is_reference(part.type) ? pointee(b, part.at, referred(part.type)).at : part.at);
    }
}

/* A temporary that a reference is bound to lives as long as that. */
static bool extends_life(struct builder *b, CXType type, const struct argument *from)
{
    return is_reference(type) && from->node && is_constructing(b, from->node);
}

static void define_variable(struct builder *b, const struct ast *node, const struct argument *from)
{
    CXType type = type_of_node(node);
    struct full_expression full;
    bool is_result = node->cursor.data[0] == b->cxx.named_result;
    if (from && extends_life(b, type, from))
        type = type_of_argument(from);
    struct object object =
        is_result
            ? b->cxx.result
            : (struct object){declare_local(b, node->cursor, type_from(b->types, type)), type};
    struct ir_pos pos = position_of(b, node);

    if (is_result || !is_reference(type))
        bind_name(b, node->cursor, object.at);
    if (!is_result && !is_reference(type))
        b->locals.items[object.at->local].is_stable &= type.kind != CXType_Record;
    if (!is_result && !is_scalar(object.at->type))
        emit(b, (struct ir_insn){IR_DECLARE, pos, object.at});
    begin_full_expression(b, &full);
    if (from)
        initialize(b, object, from, pos);
    else if (has_lost_initializer(b, node))
        lower_lost_initializer(b, node, object.at);
    end_full_expression(b, &full);
    struct cleanup *cleanup = push_destructor(b, object, pos);
    if (cleanup)
        cleanup->only_unwinding = is_result;
    if (node->kind == CXCursor_UnexposedDecl)
        bind_parts(b, node, is_reference(type) ? pointee(b, object.at, referred(type)) : object);
}

/* It is made on the first pass, and whether this is the first is not followed. */
static void define_static(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    struct block *after = begin_if(b, make_unknown(b, &int_type, pos), pos);
    initialize_static(b, node);
    enter(b, after, pos);
}

bool lower_cxx_variable(struct builder *b, const struct ast *node)
{
    const struct ast *initializer =
        node->last && is_expression(node->last) &&
                (node->kind == CXCursor_UnexposedDecl || initializer_of(node))
            ? node->last
            : NULL;
    CXType type = type_of_node(node);
    if (clang_isInvalidDeclaration(node->cursor)) {
        lower_lost_initializer(b, node, declare_local(b, node->cursor, &index_type));
    } else if (clang_Cursor_hasVarDeclGlobalStorage(node->cursor) == 1) {
        if (!is_made_at_run_time(b->lowering, node))
            return false;
        define_static(b, node);
    } else if (is_reference(type) || element_of(type).kind == CXType_Record ||
               has_lost_initializer(b, node) ||
               (initializer && bare(initializer)->kind == CXCursor_InitListExpr)) {
        if (cleanup_of(b, node))
            return false;
        define_variable(b, node, initializer ? &(struct argument){initializer} : NULL);
    } else {
        return false;
    }
    return true;
}

/* libclang hides `begin`, `end` and `++`. The type of `*begin` shows in the variable's initializer.
 */
static CXType element_type_of(const struct ast *variable)
{
    const struct ast *value =
        variable->last && is_expression(variable->last) ? bare(variable->last) : NULL;
    while (value && is_constructor_call(value) && value->last && is_expression(value->last))
        value = bare(value->last);
    return value ? type_of_node(value) : referred(type_of_node(variable));
}

static const struct ir_expr *begin_range(struct builder *b, const struct ast *node, CXType type)
{
    struct ir_pos pos = position_of(b, node);
    const struct ir_type *pointer = pointer_to(b->types, type_from(b->types, type));
    struct object range = object_of(b, node);
    const struct ir_expr *first = first_element(b, range, type),
                         *address = address_of_lvalue(b, range.at);
    if (first)
        return saved(b, converted(b, first, pointer));
    const struct class_info *class = class_of(b->types, range.type);
    b->body->unknown_count += !class || !class->library;
    return call_pointer(b, make_unknown(b, pointer, pos), &(expr_vec){&address, 1}, pointer, pos);
}

static void lower_range_for(struct builder *b, const struct ast *node)
{
    const struct cleanup *outer = b->cleanups;
    const struct ast *variable = node->first;
    for (; variable->next->next != node->last; variable = variable->next)
        lower_statement(b, variable);
    struct ir_pos pos = position_of(b, node);
    CXType type = element_type_of(variable);
    long long length = clang_getArraySize(type_of_node(bare(variable->next)));
    const struct class_info *class = class_of(b->types, type_of_node(bare(variable->next)));
    if (library_kind_of(class) == LIBRARY_ARRAY && clang_Type_getSizeOf(type) > 0)
        length = clang_Type_getSizeOf(class->type) / clang_Type_getSizeOf(type);
    const struct ir_expr *first = begin_range(b, variable->next, type);
    const struct ir_expr *count = length >= 0 ? make_constant(b, &index_type, pos, (uint64_t)length)
                                              : in_temporary(b, make_unknown(b, &index_type, pos));
    const struct ir_expr *index =
        add_local(b, (struct local){.ir = {.type = &index_type, .pos = pos}});
    struct block *test = add_block(b), *step = add_block(b), *end = add_block(b);

    emit_assign(b, pos, index, make_constant(b, &index_type, pos, 0));
    enter(b, test, pos);
    struct block *branch =
        end_block(b, IR_BRANCH, IR_FROM_LOOP, pos, make_binary(b, IR_LT, &int_type, index, count));
    add_edge(b, branch, b->current);
    add_edge(b, branch, end);

    struct destination on_break = b->on_break, on_continue = b->on_continue;
    b->on_break = (struct destination){end, b->cleanups};
    b->on_continue = (struct destination){step, b->cleanups};
    if (clang_isInvalidDeclaration(variable->cursor))
        emit(b, (struct ir_insn){IR_CLOBBER, pos, declare_local(b, variable->cursor, &index_type)});
    else
        define_variable(
            b, variable,
            &(struct argument){.object = pointee(b, element_pointer(b, first, index, type), type)});
    lower_statement(b, node->last);
    close_scope(b, b->on_continue.cleanups, node);
    enter(b, step, pos);
    b->on_break = on_break;
    b->on_continue = on_continue;
    emit_assign(b, pos, index,
                make_binary(b, IR_ADD, &index_type, index, make_constant(b, &index_type, pos, 1)));
    jump(b, test, IR_FROM_FLOW, pos);
    b->current = end;
    close_scope(b, outer, node);
}

static const struct ir_expr *returned_value(struct builder *b, const struct ast *node,
                                            struct ir_pos pos)
{
    const struct argument value = {node};
    CXType type = b->cxx.result.type;
    if (b->cxx.result.at) {
        if (!b->cxx.named_result)
            initialize(b, b->cxx.result, &value, pos);
        return NULL;
    }
    if (b->body->type->kind == IR_TYPE_VOID) {
        lower_effects(b, node, USE_NONE);
        return NULL;
    }
    if (is_reference(type))
        return bind_reference(b, referred(type), &value, pos);
    if (!class_of(b->types, type))
        return scalar_for(b, type, &value);
    struct object copy = new_object(b, type, pos);
    initialize(b, copy, &value, pos);
    return copy.at;
}

static void lower_cxx_return(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    struct full_expression full;
    begin_full_expression(b, &full);
    const struct ir_expr *value = node->last ? returned_value(b, node->last, pos) : NULL;
    if (value && b->cleanups && is_scalar(value->type))
        value = saved(b, value);
    end_full_expression(b, &full);
    emit_cleanups(b, b->cleanups, NULL, pos);
    end_function(b, IR_FROM_RETURN, pos, value);
}

bool lower_cxx_statement(struct builder *b, const struct ast *node)
{
    if (node->kind == CXCursor_CXXTryStmt && node->child_count >= 2)
        lower_try(b, node);
    else if (node->kind == CXCursor_CXXForRangeStmt && node->child_count >= 3)
        lower_range_for(b, node);
    else if (node->kind == CXCursor_ReturnStmt)
        lower_cxx_return(b, node);
    else if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_UnexposedDecl)
        lower_variable(b, node);
    else
        return false;
    return true;
}
