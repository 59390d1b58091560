/* Each role is found by climbing from the name through the expressions that only pass it on. */
#include "indexer/extract/roles.h"

#include <stdbool.h>

/* Keeps a sum of 10,000 constants from costing the square of that. */
enum {
    CLIMB_LIMIT = 64
};

/* Parentheses and implicit conversions. */
static bool is_wrapper(const struct ast *node)
{
    return node->kind == CXCursor_ParenExpr ||
           (node->kind == CXCursor_UnexposedExpr && node->child_count == 1);
}

static const struct ast *unwrapped_upwards(const struct ast *node, bool through_casts)
{
    while (node->parent && (is_wrapper(node->parent) ||
                            (through_casts && node->parent->kind == CXCursor_CStyleCastExpr)))
        node = node->parent;
    return node;
}

static bool is_unary(const struct ast *node, enum CXUnaryOperatorKind kind)
{
    return node && node->kind == CXCursor_UnaryOperator &&
           clang_getCursorUnaryOperatorKind(node->cursor) == kind;
}

static bool is_assignment(const struct ast *node)
{
    return node->kind == CXCursor_CompoundAssignOperator ||
           (node->kind == CXCursor_BinaryOperator &&
            clang_getCursorBinaryOperatorKind(node->cursor) == CXBinaryOperator_Assign);
}

static bool is_callee(const struct ast *node)
{
    node = unwrapped_upwards(node, false);
    while (is_unary(node->parent, CXUnaryOperator_Deref))
        node = unwrapped_upwards(node->parent, false);
    return node->parent && node->parent->kind == CXCursor_CallExpr && node->parent->first == node;
}

enum ref_role role_of_function(const struct ast *use)
{
    return is_callee(use) ||
                   (use->parent && use->parent->first == use && is_refused_call(use->parent))
               ? ROLE_CALL
               : ROLE_ADDRESS;
}

static enum CXTypeKind type_kind(const struct ast *node)
{
    return clang_getCanonicalType(clang_getCursorType(node->cursor)).kind;
}

/* Whether `whole` is an object that `piece` holds in place: `piece.member`, or `piece[i]`. */
static bool selects_from(const struct ast *whole, const struct ast *wrapped,
                         const struct ast *piece)
{
    if (whole->first != wrapped)
        return false;
    if (whole->kind == CXCursor_MemberRefExpr)
        return type_kind(piece) == CXType_Record;
    if (whole->kind != CXCursor_ArraySubscriptExpr)
        return false;
    enum CXTypeKind kind = type_kind(piece);
    return kind == CXType_ConstantArray || kind == CXType_IncompleteArray;
}

static bool is_value_used(const struct ast *node)
{
    for (int step = 0; step < CLIMB_LIMIT; step++) {
        node = unwrapped_upwards(node, false);
        const struct ast *parent = node->parent;
        if (!parent)
            return false;
        switch (parent->kind) {
        case CXCursor_IfStmt:
        case CXCursor_WhileStmt:
        case CXCursor_SwitchStmt:
            return parent->first == node;
        case CXCursor_DoStmt:
            return parent->last == node;
        case CXCursor_ForStmt: /* libclang leaves out the parts that are empty */
            return parent->child_count == 4 && parent->first->next == node;
        case CXCursor_CaseStmt:
        case CXCursor_DefaultStmt:
        case CXCursor_LabelStmt:
            return false;
        case CXCursor_CStyleCastExpr:
            return type_kind(parent) != CXType_Void;
        case CXCursor_CompoundStmt:
            if (parent->last != node || !parent->parent ||
                parent->parent->kind != CXCursor_StmtExpr)
                return false;
            node = parent->parent;
            break;
        case CXCursor_BinaryOperator:
            if (clang_getCursorBinaryOperatorKind(parent->cursor) != CXBinaryOperator_Comma)
                return true;
            if (parent->first == node)
                return false;
            node = parent;
            break;
        default:
            return true;
        }
    }
    return true;
}

/* `update` gets the increment or compound assignment that writes the object, if one does. */
static enum ref_role role_and_update(const struct ast *use, const struct ast **update)
{
    if (is_callee(use))
        return ROLE_CALL;
    for (const struct ast *object = use;;) {
        const struct ast *wrapped = unwrapped_upwards(object, false), *parent = wrapped->parent;
        if (!parent)
            return ROLE_READ;
        if (selects_from(parent, wrapped, object)) {
            object = parent;
            continue;
        }
        if (parent->kind == CXCursor_UnaryOperator ||
            parent->kind == CXCursor_CompoundAssignOperator)
            *update = parent;
        if (parent->kind != CXCursor_UnaryOperator)
            return parent->first == wrapped && is_assignment(parent) ? ROLE_WRITE : ROLE_READ;

        enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(parent->cursor);
        if (kind != CXUnaryOperator_AddrOf)
            return kind <= CXUnaryOperator_PreDec ? ROLE_WRITE : ROLE_READ;
        /* `*(volatile T *)&x`, as in WRITE_ONCE(), is still x. */
        object = unwrapped_upwards(parent, true)->parent;
        if (!is_unary(object, CXUnaryOperator_Deref))
            return ROLE_ADDRESS;
        *update = NULL;
    }
}

enum ref_role role_of_object(const struct ast *use)
{
    const struct ast *update = NULL;

    return role_and_update(use, &update);
}

bool is_written_and_read(const struct ast *use)
{
    const struct ast *update = NULL;

    return role_and_update(use, &update) == ROLE_WRITE && update && is_value_used(update);
}

static bool is_designated_initializer(const struct ast *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->child_count > 1 && node->parent &&
           node->parent->kind == CXCursor_InitListExpr;
}

static bool tests(const struct ast *parent, const struct ast *operand)
{
    switch (parent->kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_ForStmt:
    case CXCursor_SwitchStmt:
        return true;
    case CXCursor_ConditionalOperator:
        return parent->first == operand;
    case CXCursor_UnaryOperator:
        return is_unary(parent, CXUnaryOperator_LNot);
    case CXCursor_BinaryOperator: {
        enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(parent->cursor);
        return (kind >= CXBinaryOperator_LT && kind <= CXBinaryOperator_NE) ||
               kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr;
    }
    default:
        return false;
    }
}

/* ROLE_COUNT where the value is passed on. */
static enum ref_role role_in(const struct ast *parent, const struct ast *operand)
{
    if (tests(parent, operand))
        return ROLE_COMPARE;
    if (is_assignment(parent))
        return parent->last == operand ? ROLE_STORE : ROLE_READ;
    if (is_designated_initializer(parent))
        return parent->last == operand ? ROLE_STORE : ROLE_INDEX;

    switch (parent->kind) {
    case CXCursor_CaseStmt:
        return ROLE_CASE;
    case CXCursor_ReturnStmt:
        return ROLE_RETURN;
    case CXCursor_CallExpr:
        return ROLE_ARGUMENT;
    case CXCursor_ArraySubscriptExpr:
        return ROLE_INDEX;
    case CXCursor_InitListExpr:
        return ROLE_STORE;
    case CXCursor_VarDecl: {
        CXCursor value = clang_Cursor_getVarDeclInitializer(parent->cursor);
        return value.data[1] == operand->cursor.data[1] ? ROLE_STORE : ROLE_READ;
    }
    case CXCursor_ParenExpr:
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_ConditionalOperator:
        return ROLE_COUNT;
    default:
        return ROLE_READ;
    }
}

enum ref_role role_of_constant(const struct ast *use)
{
    bool is_mask = false;
    const struct ast *node = use;
    for (int step = 0; node->parent && step < CLIMB_LIMIT; step++, node = node->parent) {
        enum ref_role role = role_in(node->parent, node);
        if (role != ROLE_COUNT)
            return is_mask && role != ROLE_COMPARE ? ROLE_READ : role;
        /* `x & FLAG` does not produce the flag. */
        is_mask |= node->parent->kind == CXCursor_BinaryOperator &&
                   clang_getCursorBinaryOperatorKind(node->parent->cursor) == CXBinaryOperator_And;
    }
    return ROLE_READ;
}
