/* The lengths of variable-length arrays, which are evaluated where their type is written. */
#include "indexer/lower/lengths.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/syntax.h"

static CXType inner_type(CXType type)
{
    return type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                       : clang_getArrayElementType(type);
}

static bool is_variably_modified(CXType type)
{
    for (type = clang_getCanonicalType(type); type.kind != CXType_Invalid; type = inner_type(type))
        if (type.kind == CXType_VariableArray)
            return true;
    return false;
}

static bool is_built_on_typeof(CXCursor cursor)
{
    CXType type = cursor.kind == CXCursor_TypedefDecl ? clang_getTypedefDeclUnderlyingType(cursor)
                                                      : clang_getCursorType(cursor);
    for (CXType inner = type; inner.kind != CXType_Invalid; inner = inner_type(type))
        type = inner;
    return type.kind == CXType_Unexposed;
}

static bool is_first_expression(const struct ast *node)
{
    const struct ast *first = node->parent->first;
    while (!is_expression(first))
        first = first->next;
    return first == node;
}

/* libclang lists the operand of a typeof first, as if it were a length. Under sizeof it lists twice
 * the lengths that are written there, and once those of a typedef. */
static bool is_evaluated(const struct ast *node, const struct ast *child)
{
    if (is_variably_modified(clang_getCursorType(child->cursor)))
        return true;
    if (node->kind != CXCursor_UnaryExpr)
        return child->kind != CXCursor_ParenExpr || !is_first_expression(child) ||
               !is_built_on_typeof(node->cursor);
    for (const struct ast *later = child->next; later; later = later->next)
        if (later->cursor.data[1] == child->cursor.data[1])
            return true;
    return false;
}

void lower_lengths(struct builder *b, const struct ast *node, const struct ast *end)
{
    if (node->first == end || (node->kind != CXCursor_UnaryExpr &&
                               !is_variably_modified(clang_getCursorType(node->cursor))))
        return;
    for (const struct ast *child = node->first; child != end; child = child->next)
        if (is_expression(child) && is_evaluated(node, child))
            lower_expr(b, child, USE_NONE);
}
