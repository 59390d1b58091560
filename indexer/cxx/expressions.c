#include "indexer/cxx/expressions.h"

#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/calls.h"
#include "indexer/cxx/recovery.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/condition.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static const struct ir_expr *through_reference(struct builder *b, struct object object)
{
    if (!is_reference(object.type))
        return object.at;
    return object.at->type->target->kind == IR_TYPE_FUNCTION
               ? object.at
               : pointee(b, object.at, referred(object.type)).at;
}

static const struct ir_expr *lower_cxx_name(struct builder *b, const struct ast *node, enum use use)
{
    if (unwrapped(node) != node)
        return lower_expr(b, node->first, use);
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    const struct ir_expr *variable = variable_for(b, declaration, position_of(b, node));
    if (variable)
        return variable;
    if (declaration.kind == CXCursor_FieldDecl) { /* `&Class::member` */
        b->body->unknown_count++;
        return make_unknown(b, type_of(b, node), position_of(b, node));
    }
    const struct ir_expr *value = lower_name(b, node);
    if (value->kind != IR_GLOBAL || !is_reference(clang_getCursorType(declaration)))
        return value;
    return through_reference(b, (struct object){make_global(b, declaration, value->pos),
                                                clang_getCursorType(declaration)});
}

static const struct ir_expr *lower_cxx_member(struct builder *b, const struct ast *node,
                                              enum use use)
{
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    if (clang_Cursor_isNull(declaration) || clang_isInvalidDeclaration(declaration))
        return lower_unaccepted(b, node, NULL);
    if (declaration.kind != CXCursor_FieldDecl) { /* a static member, named through an object */
        if (node->first && is_expression(node->first))
            lower_effects(b, node->first, USE_NONE);
        return lower_cxx_name(b, node, use);
    }
    struct object member = member_of(b, object_before(b, node), declaration, position_of(b, node));
    if (member.at->kind != IR_MEMBER || is_reference(member.type) ||
        !field_from(b->types, declaration))
        return through_reference(b, member);
    struct ir_expr *qualified = copy_expr(b, member.at);
    qualified->type = type_of(b, node);
    return qualified;
}

static const struct ir_expr *lower_dynamic_cast(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    const struct ir_expr *pointer = saved(b, lower_value(b, node->last));
    const struct ir_expr *result = new_object(b, type_of_node(node), pos).at;
    struct base way;
    emit_assign(b, pos, result, make_constant(b, &int_type, pos, 0));
    struct block *after = begin_if(b, make_unknown(b, &int_type, pos), pos);
    bool is_down =
        find_base(class_of(b->types, clang_getPointeeType(type_of_node(node))),
                  class_of(b->types, clang_getPointeeType(type_of_node(node->last))), &way);
    emit_assign(b, pos, result,
                is_down ? converted_from(b, pointer, type_of_node(node->last), type_of_node(node))
                        : make_unknown(b, result->type, pos));
    enter(b, after, pos);
    return result;
}

static const struct ir_expr *lower_cxx_cast(struct builder *b, const struct ast *node, enum use use)
{
    CXType to = type_of_node(node), from = type_of_node(node->last);
    bool is_explicit = node->kind != CXCursor_UnexposedExpr;
    if (to.kind == CXType_Record) {
        const struct class_info *class = class_of(b->types, to),
                                *own = class_of(b->types, type_of_node(bare(node->last)));
        struct base way;
        struct object object = object_of(b, node->last);
        if (node->kind != CXCursor_CXXReinterpretCastExpr &&
            (find_base(own, class, &way) || find_base(class, own, &way)))
            return as_class(b, object, class).at;
        return pointee(b, address_of_lvalue(b, object.at), to).at;
    }
    if (node->kind == CXCursor_CXXDynamicCastExpr)
        return lower_dynamic_cast(b, node);
    if (use == USE_VALUE && node->kind != CXCursor_CXXReinterpretCastExpr &&
        from.kind == CXType_Pointer && to.kind == CXType_Pointer &&
        class_of(b->types, clang_getPointeeType(to)) &&
        class_of(b->types, clang_getPointeeType(from)))
        return converted_from(b, lower_value(b, node->last), from, to);
    return lower_cast(b, node, use, is_explicit);
}

struct new_parts {
    const struct ast *place, *count, *initializer;
    bool may_fail;
};

/* Its children are any placement, the type, any length and any initializer, all unmarked. */
static struct new_parts parts_of_new(struct builder *b, const struct ast *node, CXType type)
{
    struct new_parts parts = {0};
    AST_EACH_CHILD (child, node) {
        if (!is_expression(child))
            continue;
        CXType own = type_of_node(child);
        bool is_own_type = is_same_type(type_from(b->types, element_of(own)),
                                        type_from(b->types, element_of(type)));
        if (!child->next &&
            (child->kind == CXCursor_InitListExpr || is_placeholder(own.kind) ||
             (is_own_type && (own.kind == CXType_Record || own.kind == CXType_ConstantArray ||
                              own.kind == CXType_IncompleteArray || ends_with_bracket(b, node)))))
            parts.initializer = child;
        else if (own.kind == CXType_Pointer)
            parts.place = child;
        else if (own.kind == CXType_Record)
            parts.may_fail = true;
        else
            parts.count = child;
    }
    return parts;
}

static const struct ir_expr *lower_new(struct builder *b, const struct ast *node)
{
    CXType type = clang_getPointeeType(type_of_node(node));
    struct ir_pos pos = position_of(b, node);
    const struct new_parts parts = parts_of_new(b, node, type);
    const struct ir_expr *count = parts.count ? lower_value(b, parts.count) : NULL;
    const struct ir_expr *memory =
        parts.place ? saved(b, converted(b, lower_value(b, parts.place), type_of(b, node)))
                    : allocate(b, type, count, parts.may_fail, pos);
    if (!parts.initializer)
        return memory;
    struct block *after = parts.may_fail ? begin_if(b, memory, pos) : NULL;
    if (count) {
        const struct ir_expr *any =
            element_pointer(b, memory, in_temporary(b, make_unknown(b, &index_type, pos)), type);
        emit(b, (struct ir_insn){IR_CLOBBER, pos, pointee(b, any, type).at});
        run_special(b, SPECIAL_DEFAULT, pointee(b, any, type), NULL, pos);
    } else {
        initialize(b, pointee(b, memory, type), &(struct argument){parts.initializer}, pos);
    }
    if (after)
        enter(b, after, pos);
    return memory;
}

/* `c ? a : b` names one of two objects. */
static const struct ir_expr *lower_chosen_object(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    CXType type = type_of_node(node);
    const struct ir_expr *chosen = add_temporary(b, pointer_to(b->types, type_of(b, node)), pos);
    struct branches to = add_branches(b, IR_FROM_EXPRESSION);
    struct block *end = add_block(b);
    lower_condition(b, node->first, to);
    for (const struct ast *arm = node->first->next; arm; arm = arm->next) {
        b->current = arm->next ? to.yes : to.no;
        emit_assign(b, pos, chosen, bind_reference(b, type, &(struct argument){arm}, pos));
        enter(b, end, pos);
    }
    return pointee(b, chosen, type).at;
}

static bool is_only_read(const struct ast *node)
{
    const struct ast *user = node->parent;
    while (user->kind == CXCursor_ParenExpr)
        user = user->parent;
    return is_implicit_cast(user) && type_of_node(node).kind != CXType_Record;
}

static const struct ir_expr *lower_temporary(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    struct object temporary = new_object(b, type_of_node(bare(node)), pos);
    initialize(b, temporary, &(struct argument){node}, pos);
    end_with_expression(b, temporary, pos);
    return temporary.at;
}

static const struct ir_expr *lower_unexposed_cxx(struct builder *b, const struct ast *node,
                                                 enum use use)
{
    if (is_implicit_cast(node))
        return lower_cxx_cast(b, node, use);
    const char *word = first_token_of(b, node);
    if (starts_with(word, "__builtin_") || starts_with(word, "__atomic_") ||
        starts_with(word, "__c11_") || node->child_count == 4)
        return NULL;
    if (!strcmp(word, "co_await") || !strcmp(word, "co_yield"))
        return emit_opaque(b, node, "a coroutine");
    if (node->child_count == 1 && is_expression(node->first) &&
        clang_equalTypes(type_of_node(node), type_of_node(node->first)))
        return lower_expr(b, node->first, use);
    const struct ir_expr *constant = lower_constant(b, node);
    if (constant)
        return constant;
    if (!node->first && b->lowering->has_errors && type_of_node(node).kind == CXType_Bool)
        return lower_lost_condition(b, node);
    if (!node->first && ends_with_bracket(b, node))
        return lower_temporary(b, node);
    return lower_unaccepted(b, node, NULL);
}

/* An operator keeps its meaning around an operand that was not accepted. */
static bool is_unaccepted(const struct ast *node)
{
    if (!is_placeholder(type_of_node(node).kind) || node->kind == CXCursor_ParenExpr ||
        node->kind == CXCursor_ConditionalOperator)
        return false;
    if (node->kind != CXCursor_BinaryOperator)
        return true;
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(node->cursor);
    return kind != CXBinaryOperator_LAnd && kind != CXBinaryOperator_LOr &&
           kind != CXBinaryOperator_Comma &&
           !(kind == CXBinaryOperator_Assign && !is_placeholder(type_of_node(node->first).kind));
}

const struct ir_expr *lower_cxx_expr(struct builder *b, const struct ast *node, enum use use)
{
    if (is_unaccepted(node))
        return lower_unaccepted(b, node, NULL);
    if (node == bare(node) && is_constructing(b, node) &&
        (node->kind != CXCursor_CallExpr || is_constructor_call(node)))
        return lower_temporary(b, node);
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
        return lower_cxx_name(b, node, use);
    case CXCursor_MemberRefExpr:
        return lower_cxx_member(b, node, use);
    case CXCursor_CXXThisExpr:
        return b->cxx.self.at ? address_of_lvalue(b, b->cxx.self.at)
                              : emit_opaque(b, node, "`this` outside a method");
    case CXCursor_CallExpr:
        return lower_cxx_call(b, node, use, NULL);
    case CXCursor_UnexposedExpr:
        return lower_unexposed_cxx(b, node, use);
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CStyleCastExpr:
        return node->last && is_expression(node->last) ? lower_cxx_cast(b, node, use)
                                                       : lower_unaccepted(b, node, NULL);
    case CXCursor_InitListExpr:
        return type_of_node(node).kind == CXType_Void ? lower_unaccepted(b, node, NULL)
                                                      : lower_temporary(b, node);
    case CXCursor_ConditionalOperator:
        return use == USE_VALUE && is_glvalue(b, node) && !is_only_read(node)
                   ? lower_chosen_object(b, node)
                   : NULL;
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return make_constant(b, type_of(b, node), position_of(b, node), 0);
    case CXCursor_CXXNewExpr:
        return lower_new(b, node);
    case CXCursor_CXXDeleteExpr:
        delete_object(b,
                      converted(b, lower_value(b, node->last),
                                type_of(b, node->last)->kind == IR_TYPE_POINTER
                                    ? type_of(b, node->last)
                                    : pointer_to(b->types, &void_type)),
                      clang_getPointeeType(type_of_node(node->last)), position_of(b, node));
        return make_unknown(b, &void_type, position_of(b, node));
    case CXCursor_CXXThrowExpr:
        lower_throw(b, node);
        return make_unknown(b, &void_type, position_of(b, node));
    case CXCursor_CXXTypeidExpr:
        return make_unknown(b, type_of(b, node), position_of(b, node));
    case CXCursor_SizeOfPackExpr:
    case CXCursor_ConceptSpecializationExpr:
    case CXCursor_RequiresExpr:
        return lower_constant(b, node);
    default:
        return NULL;
    }
}
