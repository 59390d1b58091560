/* Structured statements. */
#include "indexer/lower/statement.h"
#include "indexer/cxx/expressions.h"
#include "indexer/cxx/recovery.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/condition.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/lengths.h"
#include "indexer/lower/outline.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

struct open_switch {
    struct block *block, *otherwise;
    const struct ir_type *type;
    VEC(struct ir_case) cases;
    VEC(struct block *) targets;
};

void close_scope(struct builder *b, const struct cleanup *outer, const struct ast *node)
{
    if (b->cleanups != outer)
        emit_cleanups(b, b->cleanups, outer, end_of(b, node));
    b->cleanups = outer;
}

static void lower_block(struct builder *b, const struct ast *node)
{
    const struct cleanup *outer = b->cleanups;
    const struct ast *before = NULL;
    AST_EACH_CHILD (statement, node) {
        lower_dropped(b, node, before, statement);
        if (!clang_isAttribute(statement->kind))
            lower_statement(b, statement);
        before = statement;
    }
    lower_dropped(b, node, before, NULL);
    close_scope(b, outer, node);
}

/* The body of an `if` or a loop, which is a scope even without braces. */
static void lower_scoped(struct builder *b, const struct ast *node)
{
    const struct cleanup *outer = b->cleanups;
    lower_statement(b, node);
    close_scope(b, outer, node);
}

static void lower_full_effects(struct builder *b, const struct ast *node)
{
    struct full_expression full;
    begin_full_expression(b, &full);
    lower_effects(b, node, USE_NONE);
    end_full_expression(b, &full);
}

static bool is_before_semicolon(struct builder *b, const struct ast *node)
{
    struct lexer lexer =
        lexer_at(b, position_at(b, clang_getRangeEnd(clang_getCursorExtent(node->cursor))));
    struct token token = lexer_next_code(&lexer);
    return token_is(&token, ";");
}

/* Lowers what C++ lets an `if` or a `switch` declare or do first, and returns its condition. */
static const struct ast *lower_up_to_condition(struct builder *b, const struct ast *node)
{
    const struct ast *part = node->first;
    bool is_written = is_cxx(b) && node->child_count > 2 &&
                      !(clang_getCursorLocation(node->cursor).int_data >> 31);
    for (; is_cxx(b) && part->next != node->last &&
           (!is_expression(part) ||
            (is_written && part == node->first && is_before_semicolon(b, part)));
         part = part->next)
        lower_statement(b, part);
    return part;
}

const struct ast *lower_up_to_value(struct builder *b, const struct ast *node)
{
    const struct ast *last = node->first->last;
    AST_EACH_CHILD (statement, node->first)
        if (statement->kind != CXCursor_NullStmt) /* which GNU C ignores at the end */
            last = statement;
    for (const struct ast *statement = node->first->first; statement != last;
         statement = statement->next)
        lower_statement(b, statement);
    for (; last && last->kind == CXCursor_LabelStmt; last = last->last)
        enter_label(b, last);
    if (!last || is_expression(last))
        return last;
    lower_statement(b, last);
    return NULL;
}

const struct ir_expr *lower_statement_expr(struct builder *b, const struct ast *node, enum use use)
{
    if (is_reported_condition(b, node))
        return lower_logical(b, node, use);
    const struct cleanup *outer = b->cleanups;
    const struct ast *last = lower_up_to_value(b, node);
    const struct ir_expr *value = last ? as_value(b, lower_expr(b, last, use))
                                       : make_unknown(b, &void_type, position_of(b, node));
    if (b->cleanups != outer)
        value = saved(b, value);
    close_scope(b, outer, node);
    return value;
}

static void lower_if(struct builder *b, const struct ast *node)
{
    const struct cleanup *outer = b->cleanups;
    const struct ast *condition = lower_up_to_condition(b, node), *first = condition->next,
                     *second = first->next;
    /* BUILD_BUG_ON: the program was built, so the condition does not hold. */
    if (!second && is_build_assertion(b, first) && node->parent->first->kind == CXCursor_DeclStmt &&
        node->parent->first->next == node)
        return;

    struct ir_pos pos = position_of(b, node);
    struct branches to = add_branches(b, IR_FROM_IF);
    lower_full_condition(b, condition, to);
    if (!to.yes->entries || !to.no->entries)
        map_add(&b->folded_at, position_key(pos));
    struct block *end = second ? add_block(b) : to.no;
    b->current = to.yes;
    lower_scoped(b, first);
    enter(b, end, pos);
    if (second) {
        b->current = to.no;
        lower_scoped(b, second);
        enter(b, end, pos);
    }
    close_scope(b, outer, node);
}

struct loop {
    const struct ast *start, *condition, *step, *body;
    bool tests_last;
    const struct ast *variable; /* that the condition declares */
};

static void lower_loop(struct builder *b, const struct ast *node, struct loop loop)
{
    const struct cleanup *outer = b->cleanups;
    if (loop.start)
        lower_statement(b, loop.start);

    struct ir_pos pos = position_of(b, node);
    struct branches to = add_branches(b, IR_FROM_LOOP);
    struct block *test = loop.condition ? add_block(b) : to.yes;
    struct block *step = loop.step ? add_block(b) : test;
    jump(b, loop.tests_last ? to.yes : test, IR_FROM_FLOW, pos);
    struct destination on_break = b->on_break, on_continue = b->on_continue;
    const struct cleanup *around = b->cleanups;
    if (loop.condition && !loop.tests_last) {
        b->current = test;
        if (loop.variable)
            lower_variable(b, loop.variable);
        lower_full_condition(b, loop.condition, to);
    }

    const struct cleanup *within = b->cleanups;
    b->on_break = (struct destination){to.no, within};
    b->on_continue = (struct destination){step, around};
    b->current = to.yes;
    lower_statement(b, loop.body);
    close_scope(b, around, node);
    enter(b, step, pos);
    b->on_break = on_break;
    b->on_continue = on_continue;

    if (loop.step) {
        lower_full_effects(b, loop.step);
        jump(b, test, IR_FROM_FLOW, pos);
    } else if (loop.tests_last) {
        lower_full_condition(b, loop.condition, to);
    }
    b->cleanups = within;
    b->current = to.no;
    close_scope(b, outer, node);
}

static void lower_for(struct builder *b, const struct ast *node)
{
    const struct ast *variable = NULL;
    AST_EACH_CHILD (child, node)
        variable = child->kind == CXCursor_VarDecl ? child : variable;
    bool has_all = node->child_count == (variable ? 5 : 4);
    struct for_outline has = {has_all, has_all, has_all};
    if (!has_all && node->child_count > 1 && !outline_for(b, node, &has)) {
        emit_opaque(b, node, "a for statement whose clauses cannot be told apart");
        return;
    }
    const struct ast *clauses[3] = {0}, *next = node->first;
    const bool is_written[] = {has.has_start, has.has_condition, has.has_step};
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        next = next == variable ? next->next : next;
        clauses[i] = is_written[i] ? next : NULL;
        next = is_written[i] ? next->next : next;
    }
    lower_loop(b, node,
               (struct loop){clauses[0], clauses[1], clauses[2], node->last, .variable = variable});
}

static struct block *chosen_case(const struct open_switch *open, uint64_t value)
{
    for (size_t i = 0; i < open->cases.count; i++)
        if (value - open->cases.items[i].low <=
            open->cases.items[i].high - open->cases.items[i].low)
            return open->targets.items[i];
    return open->otherwise;
}

static void lower_switch(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    const struct cleanup *around = b->cleanups;
    const struct ast *condition = lower_up_to_condition(b, node);
    struct full_expression full;
    begin_full_expression(b, &full);
    const struct ir_expr *value = lower_value(b, condition);
    value = b->cleanups == full.cleanups ? value : saved(b, value);
    end_full_expression(b, &full);
    if (!ir_is_integer(value->type))
        value = make_unknown(b, &int_type, pos);
    struct block *end = add_block(b);
    struct open_switch open = {
        .block = value->kind == IR_CONST ? end_block(b, IR_JUMP, IR_FROM_FLOW, pos, NULL)
                                         : end_block(b, IR_SWITCH, IR_FROM_SWITCH, pos, value),
        .otherwise = end,
        .type = value->type,
    };

    struct open_switch *outer = b->open_switch;
    struct destination on_break = b->on_break;
    b->open_switch = &open;
    b->on_break = (struct destination){end, b->cleanups};
    lower_statement(b, node->last);
    enter(b, end, pos);
    close_scope(b, around, node);
    b->open_switch = outer;
    b->on_break = on_break;

    if (value->kind == IR_CONST) {
        map_add(&b->folded_at, position_key(pos));
        add_edge(b, open.block, chosen_case(&open, value->constant.value));
        return;
    }
    open.block->ir.cases = open.cases.items;
    VEC_EACH (target, &open.targets)
        add_edge(b, open.block, *target);
    add_edge(b, open.block, open.otherwise);
}

static void lower_case(struct builder *b, const struct ast *node)
{
    struct open_switch *open = b->open_switch;
    struct ir_pos pos = position_of(b, node);
    enter(b, add_block(b), pos);
    uint64_t low, high;
    if (open && node->kind == CXCursor_DefaultStmt) {
        open->otherwise = b->current;
    } else if (open && evaluate(node->first, &low) &&
               evaluate(node->child_count == 3 ? node->first->next : node->first, &high)) {
        struct ir_case range = {make_constant(b, open->type, pos, low)->constant.value,
                                make_constant(b, open->type, pos, high)->constant.value};
        if (open->type->is_signed ? (int64_t)range.low <= (int64_t)range.high
                                  : range.low <= range.high) {
            VEC_PUSH_IN(b->arena, &open->cases, range);
            VEC_PUSH_IN(b->arena, &open->targets, b->current);
        }
    } else {
        emit_opaque(b, node, "a case without a value");
    }
    lower_statement(b, node->last);
}

static void leave_to(struct builder *b, const struct ast *node, struct destination to,
                     enum ir_exit_origin origin)
{
    if (!to.block) {
        emit_opaque(b, node, "a jump out of a loop's own clauses");
        return;
    }
    struct ir_pos pos = position_of(b, node);
    emit_cleanups(b, b->cleanups, to.cleanups, pos);
    bool is_written = is_spelled_at(b, pos, origin == IR_FROM_BREAK ? "break" : "continue");
    jump(b, to.block, is_written ? origin : IR_FROM_FLOW, pos);
}

static void lower_return(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    const struct ir_expr *value = NULL;
    if (node->last && b->body->type->kind == IR_TYPE_VOID)
        lower_effects(b, node->last, USE_NONE);
    else if (node->last)
        value = converted(b, lower_value(b, node->last), b->body->type);
    if (value && b->cleanups)
        value = saved(b, value);
    emit_cleanups(b, b->cleanups, NULL, pos);
    end_block(b, IR_RETURN, IR_FROM_RETURN, pos, value);
}

static unsigned least_children(enum CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_CaseStmt:
        return 2;
    case CXCursor_ForStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        return 1;
    default:
        return 0;
    }
}

void lower_statement(struct builder *b, const struct ast *node)
{
    if (is_expression(node)) {
        lower_full_effects(b, node);
        return;
    }
    if (is_cxx(b) && lower_cxx_statement(b, node))
        return;
    if (node->child_count < least_children(node->kind)) {
        emit_opaque(b, node, "a statement without its parts");
        return;
    }
    switch (node->kind) {
    case CXCursor_NullStmt:
        break;
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedStmt: /* one with an attribute */
        lower_block(b, node);
        break;
    case CXCursor_DeclStmt:
        AST_EACH_CHILD (declaration, node)
            if (declaration->kind == CXCursor_VarDecl ||
                (declaration->kind == CXCursor_UnexposedDecl && is_cxx(b) && declaration->last &&
                 is_expression(declaration->last)))
                lower_variable(b, declaration);
            else if (declaration->kind == CXCursor_TypedefDecl)
                lower_lengths(b, declaration, NULL);
        break;
    case CXCursor_IfStmt:
        lower_if(b, node);
        break;
    case CXCursor_WhileStmt:
        lower_loop(
            b, node,
            (struct loop){.condition = node->child_count == 3 ? node->first->next : node->first,
                          .body = node->last,
                          .variable = node->child_count == 3 ? node->first : NULL});
        break;
    case CXCursor_DoStmt:
        lower_loop(b, node,
                   (struct loop){.condition = node->last, .body = node->first, .tests_last = true});
        break;
    case CXCursor_ForStmt:
        lower_for(b, node);
        break;
    case CXCursor_SwitchStmt:
        lower_switch(b, node);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        lower_case(b, node);
        break;
    case CXCursor_BreakStmt:
        leave_to(b, node, b->on_break, IR_FROM_BREAK);
        break;
    case CXCursor_ContinueStmt:
        leave_to(b, node, b->on_continue, IR_FROM_CONTINUE);
        break;
    case CXCursor_ReturnStmt:
        lower_return(b, node);
        break;
    case CXCursor_LabelStmt:
        enter_label(b, node);
        lower_statement(b, node->last);
        break;
    case CXCursor_GotoStmt:
        lower_goto(b, node);
        break;
    case CXCursor_IndirectGotoStmt:
        lower_computed_goto(b, node);
        break;
    case CXCursor_GCCAsmStmt:
        lower_asm(b, node);
        break;
    default:
        emit_opaque(b, node,
                    is_cxx(b) ? "a statement that is not lowered"
                              : "a statement that C does not have");
    }
}
