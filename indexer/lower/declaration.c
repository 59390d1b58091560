/* Local variables. */
#include <ctype.h>

#include "indexer/cxx/expressions.h"
#include "indexer/cxx/objects.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/initializer.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/lengths.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

enum {
    ALIAS_DEPTH_LIMIT = 6
};

/* A name that is only read has a conversion above it, and one in a type has no operator. */
static bool may_change(const struct builder *b, const struct ast *name)
{
    const struct ast *user = name->parent;
    while (user->kind == CXCursor_ParenExpr || user->kind == CXCursor_GenericSelectionExpr ||
           (user->kind == CXCursor_UnexposedExpr && user->child_count == 3))
        user = user->parent;
    if (is_cxx(b)) /* where a reference may be bound to it */
        return !is_implicit_cast(user) &&
               !is_reference(clang_getCursorType(clang_getCursorReferenced(name->cursor)));
    return user->kind == CXCursor_UnaryOperator || user->kind == CXCursor_BinaryOperator ||
           user->kind == CXCursor_CompoundAssignOperator || user->kind == CXCursor_GCCAsmStmt;
}

void survey_function(struct builder *b)
{
    for (const struct ast *node = b->root; node;) {
        if (node->kind == CXCursor_DeclRefExpr && may_change(b, node))
            map_add(&b->changed, referent_key(node));
        else if (node->kind == CXCursor_LabelStmt)
            VEC_PUSH_IN(b->arena, &b->label_statements, node);
        else if (node->kind == CXCursor_AddrLabelExpr && node->first)
            VEC_PUSH_IN(b->arena, &b->label_addresses, node->first);
        node = hides_operand(node) ? ast_skip(node, b->root) : ast_walk(node, b->root);
    }
}

/* __COUNTER__ depends on what was included before. */
static void remove_digits(char *name)
{
    char *kept = name;
    for (; *name; name++)
        if (!isdigit((unsigned char)*name))
            *kept++ = *name;
    *kept = '\0';
}

static struct local describe_local(struct builder *b, CXCursor declaration,
                                   const struct ir_type *type)
{
    char *name = take_string(b->arena, clang_getCursorSpelling(declaration));
    struct ir_pos pos = position_at(b, clang_getCursorLocation(declaration));
    bool from_macro = name[0] && !is_spelled_at(b, pos, name);
    if (from_macro && name[0] == '_')
        remove_digits(name);
    return (struct local){
        .ir = {.name = name[0] ? name : NULL, .type = type, .pos = pos, .from_macro = from_macro},
        .is_stable = is_scalar(type) && !type->is_volatile &&
                     !map_find(&b->changed, (uintptr_t)declaration.data[0]),
    };
}

const struct ir_expr *declare_local(struct builder *b, CXCursor declaration,
                                    const struct ir_type *type)
{
    const struct ir_expr *variable = add_local(b, describe_local(b, declaration, type));
    CXType declared = is_cxx(b) ? clang_getCursorType(declaration) : (CXType){CXType_Invalid};
    bool refers = is_reference(declared) && type->kind == IR_TYPE_POINTER &&
                  type->target->kind != IR_TYPE_FUNCTION;
    b->locals.items[variable->local].ir.is_reference = refers;
    bind_name(b, declaration, refers ? pointee(b, variable, referred(declared)).at : variable);
    return variable;
}

/* A macro's local that never changes is just another name for a value that never changes. */
static void lower_macro_local(struct builder *b, const struct ast *node,
                              const struct ir_expr *variable, const struct ast *initializer)
{
    const struct ir_expr *value = converted(b, lower_value(b, initializer), variable->type);
    if (depth_of_expr(value) <= ALIAS_DEPTH_LIMIT && is_stable(b, value))
        bind_name(b, node->cursor, value);
    else
        emit_assign(b, variable->pos, variable, value);
}

void lower_variable(struct builder *b, const struct ast *node)
{
    if (is_cxx(b) && lower_cxx_variable(b, node))
        return;
    const struct ast *initializer = initializer_of(node);
    lower_lengths(b, node, initializer);
    if (clang_Cursor_hasVarDeclGlobalStorage(node->cursor) == 1) {
        if (needs_lowering(b->lowering, node->cursor) &&
            map_add(&b->statics, (uintptr_t)node->cursor.data[0]))
            lower_definition(b->lowering, node, b->arena, b->out);
        return;
    }

    CXType type = clang_getCursorType(node->cursor);
    const struct ir_expr *variable = declare_local(b, node->cursor, type_from(b->types, type));
    const struct ir_global *function = cleanup_of(b, node);
    struct local *local = &b->locals.items[variable->local];
    local->is_stable &= !function;

    bool is_hidden = local->ir.from_macro && is_scalar(variable->type);
    struct full_expression full;
    begin_full_expression(b, &full);
    if (initializer && is_hidden && local->is_stable && initializer->kind != CXCursor_InitListExpr)
        lower_macro_local(b, node, variable, initializer);
    else if (initializer)
        lower_initializer(b, variable, type, initializer, variable->pos);
    else if (!is_hidden)
        emit(b, (struct ir_insn){IR_DECLARE, variable->pos, variable});
    end_full_expression(b, &full);

    if (function) {
        struct cleanup *cleanup = ARENA_NEW(b->arena, struct cleanup);
        *cleanup = (struct cleanup){b->cleanups, function, variable};
        b->cleanups = cleanup;
    }
}
