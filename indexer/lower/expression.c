/* Expressions. Where C leaves the order of operands open, side effects come from left to right
 * and plain reads come last. */
#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/expressions.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/condition.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/initializer.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/lengths.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/unparsed.h"
#include "indexer/lower/values.h"

const struct ir_expr *lower_value(struct builder *b, const struct ast *node)
{
    return as_value(b, lower_expr(b, node, USE_VALUE));
}

const struct ir_expr *lower_operand(struct builder *b, const struct ast *node)
{
    unsigned before = b->effect_count;
    const struct ir_expr *value = lower_value(b, node);
    if (b->effect_count != before && node->next && !is_stable(b, value))
        for (const struct ast *later = node->next; later; later = later->next)
            if (has_descendant(later, is_effect))
                return in_temporary(b, value);
    return value;
}

void lower_effects(struct builder *b, const struct ast *node, enum use use)
{
    const struct ir_expr *value = as_value(b, lower_expr(b, node, use));
    const struct ir_local *local =
        value->kind == IR_LOCAL ? &b->locals.items[value->local].ir : NULL;
    if (use == USE_VOID && local && local->name && !local->from_macro)
        emit(b, (struct ir_insn){IR_EVAL, value->pos, .value = value});
    else
        emit_read(b, value);
}

enum ir_expr_kind operator_of(enum CXBinaryOperatorKind operation)
{
    static const enum ir_expr_kind kinds[] = {
        [CXBinaryOperator_Mul] = IR_MUL, [CXBinaryOperator_MulAssign] = IR_MUL,
        [CXBinaryOperator_Div] = IR_DIV, [CXBinaryOperator_DivAssign] = IR_DIV,
        [CXBinaryOperator_Rem] = IR_MOD, [CXBinaryOperator_RemAssign] = IR_MOD,
        [CXBinaryOperator_Add] = IR_ADD, [CXBinaryOperator_AddAssign] = IR_ADD,
        [CXBinaryOperator_Sub] = IR_SUB, [CXBinaryOperator_SubAssign] = IR_SUB,
        [CXBinaryOperator_Shl] = IR_SHL, [CXBinaryOperator_ShlAssign] = IR_SHL,
        [CXBinaryOperator_Shr] = IR_SHR, [CXBinaryOperator_ShrAssign] = IR_SHR,
        [CXBinaryOperator_And] = IR_AND, [CXBinaryOperator_AndAssign] = IR_AND,
        [CXBinaryOperator_Xor] = IR_XOR, [CXBinaryOperator_XorAssign] = IR_XOR,
        [CXBinaryOperator_Or] = IR_OR,   [CXBinaryOperator_OrAssign] = IR_OR,
        [CXBinaryOperator_LT] = IR_LT,   [CXBinaryOperator_GT] = IR_GT,
        [CXBinaryOperator_LE] = IR_LE,   [CXBinaryOperator_GE] = IR_GE,
        [CXBinaryOperator_EQ] = IR_EQ,   [CXBinaryOperator_NE] = IR_NE,
    };
    return (size_t)operation < COUNT_OF(kinds) ? kinds[operation] : IR_UNKNOWN;
}

/* The size of what a pointer points to; -1 for an array of variable length. */
static int64_t stride_of(struct builder *b, const struct ast *pointer)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(pointer->cursor));
    if (type.kind == CXType_Atomic)
        type = clang_getCanonicalType(clang_Type_getValueType(type));
    CXType element =
        type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    const struct ir_type *target = type_from(b->types, element);
    return target->kind == IR_TYPE_VOID || target->kind == IR_TYPE_FUNCTION ? 1 : target->size;
}

static const struct ir_expr *offset_pointer(struct builder *b, const struct ir_expr *pointer,
                                            const struct ir_expr *count, int64_t scale)
{
    if (pointer->kind == IR_CONST && count->kind == IR_CONST)
        return make_constant(b, pointer->type, pointer->pos,
                             pointer->constant.value + count->constant.value * (uint64_t)scale);
    struct ir_expr *sum = make_expr(b, IR_POINTER_ADD, pointer->type, pointer->pos, pointer, count);
    sum->scale = scale;
    return sum;
}

const struct ir_expr *lower_arithmetic(struct builder *b, enum ir_expr_kind kind,
                                       const struct ir_type *type, const struct ast *left_node,
                                       const struct ir_expr *left, const struct ir_expr *right)
{
    if ((kind != IR_ADD && kind != IR_SUB) || left->type->kind != IR_TYPE_POINTER)
        return make_binary(b, kind, type, left, right);

    int64_t stride = stride_of(b, left_node);
    if (ir_is_integer(right->type)) {
        if (stride < 0)
            return offset_pointer(b, left, make_unknown(b, &index_type, right->pos), 1);
        return offset_pointer(b, left, right, kind == IR_ADD ? stride : -stride);
    }
    if (right->type->kind != IR_TYPE_POINTER || !ir_is_integer(type) || stride <= 0)
        return make_unknown(b, type, left->pos);
    struct ir_expr *difference = make_expr(b, IR_POINTER_DIFF, type, left->pos, left, right);
    difference->scale = stride;
    return difference;
}

static const struct ir_expr *lower_binary(struct builder *b, const struct ast *node, enum use use)
{
    enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(node->cursor);
    if (operation == CXBinaryOperator_Assign)
        return lower_assignment(b, node, use);
    if (operation == CXBinaryOperator_LAnd || operation == CXBinaryOperator_LOr)
        return lower_logical(b, node, use);
    if (operation == CXBinaryOperator_Comma) {
        lower_effects(b, node->first, USE_NONE);
        return lower_expr(b, node->last, use);
    }
    enum ir_expr_kind kind = operator_of(operation);
    if (kind == IR_UNKNOWN)
        return emit_opaque(b, node,
                           is_cxx(b) ? "an operator that is not lowered"
                                     : "an operator that C does not have");

    const struct ir_expr *left = lower_operand(b, node->first);
    const struct ir_expr *right = lower_value(b, node->last);
    if (kind == IR_ADD && right->type->kind == IR_TYPE_POINTER)
        return lower_arithmetic(b, kind, right->type, node->last, right, left);
    return lower_arithmetic(b, kind, value_type_of(b, node), node->first, left, right);
}

/* `&((T *)0)->member`, the old way to write offsetof. */
static bool constant_address(const struct ir_expr *lvalue, uint64_t *address)
{
    if (lvalue->kind == IR_DEREF && lvalue->left->kind == IR_CONST) {
        *address = lvalue->left->constant.value;
        return true;
    }
    bool is_element = lvalue->kind == IR_INDEX && lvalue->right->kind == IR_CONST;
    if (!(is_element || lvalue->kind == IR_MEMBER) || !constant_address(lvalue->left, address))
        return false;
    *address += is_element ? lvalue->right->constant.value * (uint64_t)lvalue->type->size
                           : lvalue->field->bit_offset / 8;
    return true;
}

static const struct ir_expr *lower_address(struct builder *b, const struct ast *node)
{
    const struct ir_expr *object = lower_expr(b, node->first, USE_VALUE);
    const struct ir_type *operand_type = type_of(b, node->first);
    CXCursor named = clang_getCursorReferenced(unwrapped(node->first)->cursor);
    if (operand_type->kind == IR_TYPE_FUNCTION && named.kind != CXCursor_ParmDecl)
        return object;
    uint64_t address;
    if (constant_address(object, &address))
        return make_constant(b, type_of(b, node), position_of(b, node), address);
    return make_address(b, object, type_of(b, node), position_of(b, node));
}

static const struct ir_expr *lower_unary(struct builder *b, const struct ast *node, enum use use)
{
    enum CXUnaryOperatorKind operation = clang_getCursorUnaryOperatorKind(node->cursor);
    if (operation >= CXUnaryOperator_PostInc && operation <= CXUnaryOperator_PreDec)
        return lower_increment(b, node, use);
    if (operation == CXUnaryOperator_AddrOf)
        return lower_address(b, node);
    if (operation == CXUnaryOperator_Extension || operation == CXUnaryOperator_Plus)
        return lower_expr(b, node->first, use);

    const struct ir_expr *operand = lower_value(b, node->first);
    const struct ir_type *type = type_of(b, node);
    struct ir_pos pos = position_of(b, node);
    switch (operation) {
    case CXUnaryOperator_Deref:
        return type->kind == IR_TYPE_FUNCTION ? operand : make_deref(b, operand, type, pos);
    case CXUnaryOperator_Minus:
        return make_unary(b, IR_NEGATE, type, pos, operand);
    case CXUnaryOperator_Not:
        return make_unary(b, IR_COMPLEMENT, type, pos, operand);
    case CXUnaryOperator_LNot:
        return make_unary(b, IR_NOT, type, pos, operand);
    default: /* a part of a complex number */
        return make_unknown(b, type, pos);
    }
}

static const struct ir_expr *lower_member(struct builder *b, const struct ast *node)
{
    const struct ir_field *field = field_from(b->types, clang_getCursorReferenced(node->cursor));
    const struct ir_expr *record = lower_value(b, node->first);
    if (record->type->kind == IR_TYPE_POINTER) {
        CXType pointer = clang_getCanonicalType(clang_getCursorType(node->first->cursor));
        CXType target = pointer.kind == CXType_Pointer ? clang_getPointeeType(pointer)
                                                       : clang_getArrayElementType(pointer);
        record = make_deref(b, record, type_from(b->types, target), record->pos);
    }
    /* An anonymous struct or union is no step of its own. */
    return field ? make_member(b, record, field, type_of(b, node), position_of(b, node)) : record;
}

static const struct ir_expr *lower_subscript(struct builder *b, const struct ast *node)
{
    const struct ast *base_node = node->first;
    const struct ir_expr *base = lower_operand(b, node->first);
    const struct ir_expr *index = lower_value(b, node->last);
    if (index->type->kind == IR_TYPE_POINTER) {
        const struct ir_expr *pointer = index;
        index = base;
        base = pointer;
        base_node = node->last;
    }
    const struct ir_type *type = type_of(b, node);
    if (base->type->kind != IR_TYPE_POINTER || !ir_is_integer(index->type))
        return make_unknown(b, type, base->pos); /* an element of a vector */
    if (base->kind == IR_ADDRESS && base->left->type->kind == IR_TYPE_ARRAY &&
        is_same_type(base->left->type->target, type) && type->size >= 0)
        return make_expr(b, IR_INDEX, type, base->pos, base->left, index);
    return make_deref(b, lower_arithmetic(b, IR_ADD, base->type, base_node, base, index), type,
                      base->pos);
}

const struct ir_expr *lower_cast(struct builder *b, const struct ast *node, enum use use,
                                 bool is_explicit)
{
    const struct ir_type *type = type_of(b, node);
    lower_lengths(b, node, node->last);
    if (type->kind == IR_TYPE_VOID) {
        lower_effects(b, node->last, is_explicit ? USE_VOID : use);
        return make_unknown(b, type, b->body->pos);
    }
    unsigned before = b->effect_count;
    const struct ir_expr *value = lower_expr(b, node->last, use);
    if (use != USE_VALUE || (!is_explicit && type == value->type) ||
        (type->kind == IR_TYPE_ARRAY && node->last->kind == CXCursor_StringLiteral))
        return value;

    /* The IR has no floats, but `(int)(HZ * 1.5)` is a constant. */
    if (value->type->kind == IR_TYPE_FLOAT && ir_is_integer(type) && b->effect_count == before) {
        const struct ir_expr *constant = lower_constant(b, node);
        if (constant)
            return constant;
    }
    return make_cast(b, value, decayed(b->types, type), is_explicit);
}

/* The operands of what has a value that the IR cannot express. */
static const struct ir_expr *lower_any_value(struct builder *b, const struct ast *node,
                                             const struct ast *first_operand)
{
    for (const struct ast *operand = first_operand; operand; operand = operand->next)
        if (is_expression(operand))
            lower_effects(b, operand, USE_NONE);
    return make_unknown(b, value_type_of(b, node), position_of(b, node));
}

static const struct ir_expr *lower_va_arg(struct builder *b, const struct ast *node)
{
    const struct ir_expr *list = lower_value(b, node->last);
    if (list->kind == IR_ADDRESS)
        list = list->left;
    else if (type_of(b, node->last)->kind == IR_TYPE_ARRAY)
        list = make_deref(b, list, type_of(b, node->last), list->pos);
    if (ir_is_lvalue(list))
        emit(b, (struct ir_insn){IR_CLOBBER, position_of(b, node), list});
    return make_unknown(b, type_of(b, node), position_of(b, node));
}

/* offsetof with an index that is no constant, as in struct_size(). */
static const struct ir_expr *lower_variable_offsetof(struct builder *b, const struct ast *node)
{
    const struct ir_type *type = type_of(b, node), *part = NULL;
    const struct ir_expr *offset = make_constant(b, type, position_of(b, node), 0);
    AST_EACH_CHILD (child, node) {
        const struct ir_field *field =
            child->kind == CXCursor_MemberRef
                ? field_from(b->types, clang_getCursorReferenced(child->cursor))
                : NULL;
        const struct ir_expr *step;
        if (field) {
            part = field->type;
            step = make_constant(b, type, offset->pos, field->bit_offset / 8);
        } else if (part && part->target && is_expression(child)) {
            part = part->target;
            struct ir_expr *size = make_constant(b, type, offset->pos, (uint64_t)part->size);
            size->constant.origin = IR_CONST_SIZEOF;
            step = make_binary(b, IR_MUL, type, lower_value(b, child), size);
        } else {
            continue;
        }
        offset = make_binary(b, IR_ADD, type, offset, step);
    }
    return part ? offset : make_unknown(b, type, offset->pos);
}

/* libclang has no kind for these, so they are told by their shape or their first token. */
static const struct ir_expr *lower_unexposed(struct builder *b, const struct ast *node,
                                             enum use use)
{
    if (b->lowering->has_errors && is_refused_call(node)) {
        lower_refused_call(b, node->first);
        return emit_opaque(b, node, "an expression that the compiler did not accept");
    }
    if (is_implicit_cast(node))
        return lower_cast(b, node, use, false);
    /* `a ?: b` has its first operand three times. */
    if (node->child_count == 4 && is_expression(node->first) &&
        unwrapped(node->first)->cursor.data[1] == unwrapped(node->first->next)->cursor.data[1])
        return lower_choice(b, node, use);

    uint64_t chooses_first;
    if (node->child_count == 3 && is_expression(node->first) && is_expression(node->first->next) &&
        is_expression(node->last) && node->first->next->kind != CXCursor_MemberRef &&
        evaluate(node->first, &chooses_first))
        return lower_expr(b, chooses_first ? node->first->next : node->last, use);

    const char *word = first_token_of(b, node);
    if (starts_with(word, "__atomic_") || starts_with(word, "__c11_atomic_"))
        return lower_atomic(b, node, use);
    if (!strcmp(word, "__builtin_va_arg") && node->last)
        return lower_va_arg(b, node);
    const struct ir_expr *constant = lower_constant(b, node);
    if (constant)
        return constant;
    if (!strcmp(word, "__builtin_offsetof"))
        return lower_variable_offsetof(b, node);
    const struct ir_expr *value = lower_any_value(b, node, node->first);
    return starts_with(word, "__builtin_")
               ? value
               : emit_opaque(b, node, "an expression that the compiler did not accept");
}

static const struct ir_expr *lower_leaf(struct builder *b, const struct ast *node)
{
    const struct ir_expr *constant = lower_constant(b, node);
    if (constant)
        return constant;
    lower_lengths(b, node, NULL);
    return lower_any_value(b, node, NULL);
}

static bool lacks_operands(const struct ast *node)
{
    switch (node->kind) {
    case CXCursor_ConditionalOperator:
        return node->child_count != 3;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ArraySubscriptExpr:
        return node->child_count != 2;
    case CXCursor_ParenExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_MemberRefExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CallExpr:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_GenericSelectionExpr:
    case CXCursor_StmtExpr:
        return node->child_count == 0;
    default:
        return false;
    }
}

static const struct ir_expr *lower_by_kind(struct builder *b, const struct ast *node, enum use use)
{
    switch (node->kind) {
    case CXCursor_UnexposedExpr:
        return lower_unexposed(b, node, use);
    case CXCursor_ParenExpr:
        return lower_expr(b, node->first, use);
    case CXCursor_DeclRefExpr:
        return lower_name(b, node);
    case CXCursor_MemberRefExpr:
        return lower_member(b, node);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(b, node);
    case CXCursor_StringLiteral:
        return lower_string(b, node);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        return lower_leaf(b, node);
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_AddrLabelExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
        return lower_any_value(b, node, NULL);
    case CXCursor_UnaryOperator:
        return lower_unary(b, node, use);
    case CXCursor_BinaryOperator:
        return lower_binary(b, node, use);
    case CXCursor_CompoundAssignOperator:
        return lower_assignment(b, node, use);
    case CXCursor_ConditionalOperator:
        return lower_choice(b, node, use);
    case CXCursor_GenericSelectionExpr:
        return lower_generic(b, node, use);
    case CXCursor_CStyleCastExpr:
        return lower_cast(b, node, use, true);
    case CXCursor_CallExpr:
        return lower_call(b, node, use);
    case CXCursor_CompoundLiteralExpr:
        return lower_compound_literal(b, node);
    case CXCursor_StmtExpr:
        return lower_statement_expr(b, node, use);
    default:
        return emit_opaque(b, node,
                           is_cxx(b) ? "an expression that is not lowered"
                                     : "an expression that C does not have");
    }
}

/* A constant that a macro gives takes that macro's name. */
static const struct ir_expr *named(struct builder *b, const struct ast *node,
                                   const struct ir_expr *constant)
{
    if (constant->constant.origin == IR_CONST_OFFSETOF)
        return constant;
    const struct ast *inner = unwrapped(node);
    if (inner->kind == CXCursor_DeclRefExpr && !constant->constant.name)
        return constant;
    const char *name = macro_behind(b, node);
    if (!name || (constant->constant.name && !strcmp(name, constant->constant.name)))
        return constant;
    struct ir_expr *result = copy_expr(b, constant);
    result->constant.name = name;
    if (result->constant.origin != IR_CONST_SIZEOF)
        result->constant.origin = IR_CONST_MACRO;
    return result;
}

const struct ir_expr *lower_expr(struct builder *b, const struct ast *node, enum use use)
{
    const struct ir_expr *expr = is_cxx(b) ? lower_cxx_expr(b, node, use) : NULL;
    if (!expr && lacks_operands(node))
        return emit_opaque(b, node, "an expression without its operands");
    expr = expr ? expr : lower_by_kind(b, node, use);
    return expr->kind == IR_CONST && use == USE_VALUE ? named(b, node, expr) : expr;
}
