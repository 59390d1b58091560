#include "indexer/cxx/recovery.h"

#include <string.h>

#include "base/lexer.h"
#include "indexer/cxx/calls.h"
#include "indexer/extract/reading.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"
#include "model/api_use.h"

static const struct ir_expr *call_unknown(struct builder *b, const expr_vec *args,
                                          const struct ir_type *result, struct ir_pos pos)
{
    b->body->unknown_count++;
    return call_pointer(b, make_unknown(b, pointer_to(b->types, &void_type), pos), args, result,
                        pos);
}

/* A pointer or a number is taken to be passed by value, as it mostly is. */
static void hand_over(struct builder *b, const struct ir_expr *operand, expr_vec *args)
{
    operand = ir_is_record(operand->type) && ir_is_lvalue(operand) ? address_of_lvalue(b, operand)
                                                                   : as_value(b, operand);
    if (is_scalar(operand->type))
        VEC_PUSH_IN(b->arena, args, operand);
}

/* The one function that a name means, whose arguments were not accepted; else a null cursor. */
static CXCursor function_meant(const struct ast *name)
{
    name = unwrapped(name);
    CXCursor found = name->kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(name->cursor)
                                                        : clang_getNullCursor();
    if (found.kind == CXCursor_OverloadedDeclRef && clang_getNumOverloadedDecls(found) == 1)
        found = clang_getOverloadedDecl(found, 0);
    return found.kind == CXCursor_FunctionDecl ? found : clang_getNullCursor();
}

static bool is_accepted(const struct ast *node)
{
    return !is_placeholder(type_of_node(node).kind);
}

static const struct ir_expr *call_with_unknown_arguments(struct builder *b, const struct ast *node,
                                                         CXCursor function)
{
    struct call_plan plan = {function, .node = node, .pos = position_of(b, node)};
    for (const struct ast *arg = node->first ? node->first->next : NULL; arg; arg = arg->next) {
        if (!is_accepted(arg))
            lower_effects(b, arg, USE_NONE);
        VEC_PUSH_IN(b->arena, &plan.args, (struct argument){is_accepted(arg) ? arg : NULL});
    }
    return make_call(b, &plan);
}

const struct ir_expr *lower_unaccepted(struct builder *b, const struct ast *node,
                                       const struct object *self)
{
    CXCursor function = node->first && !self ? function_meant(node->first) : clang_getNullCursor();
    if (!clang_Cursor_isNull(function) && !is_in_library(b->lowering->unit, function) &&
        clang_Cursor_getNumArguments(function) == (int)node->child_count - 1)
        return call_with_unknown_arguments(b, node, function);

    struct ir_pos pos = position_of(b, node);
    expr_vec args = {0};
    if (self)
        hand_over(b, self->at, &args);
    AST_EACH_CHILD (child, node)
        if (is_expression(child) && !(self && child == node->first) &&
            type_of_node(child).kind != CXType_Overload)
            hand_over(b, lower_expr(b, child, USE_VALUE), &args);
    if (node->kind == CXCursor_MemberRefExpr && !args.count && b->cxx.self.at &&
        !(node->first && is_expression(node->first)))
        hand_over(b, b->cxx.self.at, &args);
    const struct ir_type *type = is_accepted(node) ? value_type_of(b, node) : &index_type;
    if (!args.count && node->kind != CXCursor_CallExpr) {
        b->body->unknown_count++;
        return make_unknown(b, type, pos);
    }
    return call_unknown(b, &args, type, pos);
}

static unsigned offset_of(struct builder *b, CXSourceLocation location)
{
    unsigned offset;
    CXFile file;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return unit_file_of(b->lowering->unit, file) == b->file ? offset : 0;
}

static bool jumps(const struct token *token)
{
    return token_is(token, "return") || token_is(token, "goto") || token_is(token, "throw") ||
           token_is(token, "break") || token_is(token, "continue");
}

/* Text that has no tree. Its names tell what it can get at; a jump or a verb in it is beyond
 * repair. */
static void lower_text(struct builder *b, unsigned start, unsigned end, struct ir_pos pos)
{
    struct lowering *lowering = b->lowering;
    size_t length;
    const char *text = unit_file_text(lowering->unit, b->file, &length);
    if (start >= end || end > length)
        return;
    if (!lowering->api_names.calls.count)
        lowering->api_names = api_names_load(&lowering->arena);
    const api_use_vec uses = api_uses_in(&lowering->api_names, text + start, end - start, b->arena);
    struct lexer lexer = lexer_of(text + start, end - start);
    expr_vec args = {0};

    b->body->has_errors |= api_uses_call(&uses);
    if (b->cxx.self.at)
        hand_over(b, b->cxx.self.at, &args);
    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        b->body->has_errors |= jumps(&token);
        for (size_t i = 0; token.kind == TOKEN_NAME && i < b->locals.count; i++) {
            const struct ir_local *local = &b->locals.items[i].ir;
            if (!local->name || !token_is(&token, local->name))
                continue;
            struct ir_expr *variable = make_expr(b, IR_LOCAL, local->type, pos, NULL, NULL);
            variable->local = (uint32_t)i;
            hand_over(b, variable, &args);
            VEC_PUSH_IN(b->arena, &args, address_of_lvalue(b, variable));
        }
    }
    call_unknown(b, &args, &void_type, pos);
}

static bool has_error_between(const struct unit_file *file, unsigned start, unsigned end)
{
    for (size_t i = 0; file->reading && i < file->reading->error_offsets.count; i++)
        if (file->reading->error_offsets.items[i] >= start &&
            file->reading->error_offsets.items[i] < end)
            return true;
    return false;
}

void lower_dropped(struct builder *b, const struct ast *block, const struct ast *before,
                   const struct ast *after)
{
    if (!b->lowering->has_errors || !is_cxx(b) || !b->file)
        return;
    CXSourceRange whole = clang_getCursorExtent(block->cursor);
    unsigned start = offset_of(b, before ? clang_getRangeEnd(clang_getCursorExtent(before->cursor))
                                         : clang_getRangeStart(whole));
    unsigned end = offset_of(b, after ? clang_getRangeStart(clang_getCursorExtent(after->cursor))
                                      : clang_getRangeEnd(whole));
    if (start && has_error_between(b->file, start, end))
        lower_text(b, start, end, after ? position_of(b, after) : end_of(b, block));
}

const struct ir_expr *lower_lost_condition(struct builder *b, const struct ast *node)
{
    CXSourceRange text = clang_getCursorExtent(node->cursor);
    if (b->file)
        lower_text(b, offset_of(b, clang_getRangeStart(text)),
                   offset_of(b, clang_getRangeEnd(text)), position_of(b, node));
    b->body->unknown_count++;
    return make_unknown(b, &bool_type, position_of(b, node));
}

/* The text behind what the compiler kept of a variable; empty if that lies elsewhere. */
static struct lexer text_behind(struct builder *b, const struct ast *variable,
                                const char **file_text)
{
    size_t length;
    *file_text = unit_file_text(b->lowering->unit, b->file, &length);
    unsigned end = offset_of(b, clang_getRangeEnd(clang_getCursorExtent(variable->cursor)));
    return end && end <= length ? lexer_of(*file_text + end, length - end)
                                : lexer_of(*file_text, 0);
}

bool has_lost_initializer(struct builder *b, const struct ast *variable)
{
    if (!b->lowering->has_errors || !b->file || initializer_of(variable))
        return false;
    const char *text;
    struct lexer lexer = text_behind(b, variable, &text);
    const struct token next = lexer_next_code(&lexer);
    return token_is(&next, "=") || token_is(&next, "(") || token_is(&next, "{");
}

/* Where its statement or its condition ends; 0 if that is not known. */
static unsigned end_of_declaration(struct builder *b, const struct ast *variable)
{
    const char *text;
    struct lexer lexer = text_behind(b, variable, &text);
    int depth = 0;

    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        depth += token_is(&token, "(") || token_is(&token, "{");
        depth -= token_is(&token, ")") || token_is(&token, "}");
        if (depth < 0 || (!depth && token_is(&token, ";")))
            return (unsigned)(token.text - text);
    }
    return 0;
}

void lower_lost_initializer(struct builder *b, const struct ast *variable,
                            const struct ir_expr *object)
{
    struct ir_pos pos = position_of(b, variable);
    if (b->file)
        lower_text(b, offset_of(b, clang_getRangeStart(clang_getCursorExtent(variable->cursor))),
                   end_of_declaration(b, variable), pos);
    if (object->kind == IR_LOCAL)
        b->locals.items[object->local].is_stable = false;
    emit(b, (struct ir_insn){IR_CLOBBER, pos, object});
}
