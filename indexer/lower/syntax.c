/* Questions about cursors that libclang does not answer in one call. */
#include "indexer/lower/syntax.h"

bool is_expression(const struct ast *node)
{
    return (node->kind >= CXCursor_FirstExpr && node->kind <= CXCursor_LastExpr) ||
           node->kind == CXCursor_BuiltinBitCastExpr;
}

/* va_arg and the tests of types can have one child too, but they start before it. */
bool is_implicit_cast(const struct ast *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->child_count == 1 &&
           is_expression(node->first) &&
           clang_getCursorLocation(node->cursor).int_data ==
               clang_getCursorLocation(node->first->cursor).int_data;
}

/* In an instantiation, a template's parameter is a name above what it stands for. */
static bool is_substitution(const struct ast *node)
{
    return node->kind == CXCursor_DeclRefExpr && node->child_count == 1 &&
           is_expression(node->first) &&
           clang_Cursor_isNull(clang_getCursorReferenced(node->cursor));
}

const struct ast *unwrapped(const struct ast *node)
{
    while (node->first &&
           (node->kind == CXCursor_ParenExpr || is_implicit_cast(node) || is_substitution(node) ||
            (node->kind == CXCursor_UnaryOperator &&
             clang_getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Extension)))
        node = node->first;
    return node;
}

const struct ast *initializer_of(const struct ast *variable)
{
    bool has_one = !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor));
    return has_one && variable->last && is_expression(variable->last) ? variable->last : NULL;
}

uint64_t referent_key(const struct ast *name)
{
    return (uintptr_t)clang_getCursorReferenced(name->cursor).data[0];
}

bool hides_operand(const struct ast *node)
{
    uint64_t size;
    return node->kind == CXCursor_UnaryExpr && (!node->first || evaluate(node, &size));
}

bool has_descendant(const struct ast *root, bool (*matches)(const struct ast *node))
{
    for (const struct ast *node = root; node;) {
        if (matches(node))
            return true;
        node = hides_operand(node) ? ast_skip(node, root) : ast_walk(node, root);
    }
    return false;
}

bool is_effect(const struct ast *node)
{
    switch (node->kind) {
    case CXCursor_CallExpr:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_StmtExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr:
        return true;
    case CXCursor_UnexposedExpr:
        return node->child_count > 1;
    case CXCursor_BinaryOperator:
        return clang_getCursorBinaryOperatorKind(node->cursor) == CXBinaryOperator_Assign;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(node->cursor) <= CXUnaryOperator_PreDec;
    default:
        return false;
    }
}

bool evaluate(const struct ast *node, uint64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_isUnsignedInt(result)
                     ? clang_EvalResult_getAsUnsigned(result)
                     : (uint64_t)clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

bool is_constant(const struct ast *node)
{
    uint64_t value;
    return evaluate(node, &value);
}

const struct ir_type *type_of(struct builder *b, const struct ast *node)
{
    return type_from(b->types, clang_getCursorType(node->cursor));
}

const struct ir_type *value_type_of(struct builder *b, const struct ast *node)
{
    return decayed(b->types, type_of(b, node));
}

char *printed(struct arena *arena, CXCursor declaration, bool is_whole)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !is_whole);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !is_whole);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_Indentation, 0);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    char *text = take_string(arena, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}
