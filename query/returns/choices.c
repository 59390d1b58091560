#include "query/returns/choices.h"

#include <string.h>

#include "ir/print.h"
#include "ir/walk.h"
#include "query/errnos.h"

enum {
    OPERAND_DEPTH = 3 /* of temporaries and calls */
};

static struct statements *statements_of(struct written_body *written)
{
    if (!written->statements)
        written->statements = statements_read(written->query, written->file,
                                              written->body->pos.line, written->body->end.line);
    return written->statements;
}

static struct place place_of_token(struct written_body *written, size_t index)
{
    const struct token *token = &written->statements->tokens.items[index];

    return (struct place){written->file, token->line, token->column};
}

/* The name is the written one, unless the constant came through a negation or an inline. */
static const char *name_of_constant(struct written_body *written,
                                    const struct result_source *source)
{
    const char *name = source->expr ? source->expr->constant.name : NULL;
    const struct error_number *error = errno_of_value(written->query, source->value);
    const char *bare = name ? name + (*name == '-') : NULL;

    if (error &&
        (name ? errno_named(written->query, bare) != NULL : source->value < -1 || !source->expr))
        return arena_printf(&written->query->arena, "%s%s", source->value < 0 ? "-" : "",
                            bare ? bare : error->name);
    return source->is_negated ? NULL : name;
}

static void describe_constant(struct written_body *written, const struct result_source *source,
                              struct result_row *row)
{
    const enum ir_type_kind type = written->body->type->kind;

    row->kind = RESULT_CONSTANT;
    row->has_value = true;
    row->value = source->value;
    row->symbolic = name_of_constant(written, source);
    if (!row->symbolic && !source->value && type == IR_TYPE_POINTER)
        row->symbolic = "NULL";
    if (!row->symbolic && type == IR_TYPE_BOOL)
        row->symbolic = source->value ? "true" : "false";
    row->text = row->symbolic ? arena_strdup(&written->query->arena, row->symbolic)
                              : arena_printf(&written->query->arena, "%lld", (long long)row->value);
    row->symbolic = row->symbolic ? row->text : NULL;
}

struct result_row row_of_source(struct written_body *written, const struct result_source *source)
{
    struct arena *arena = &written->query->arena;
    struct result_row row = {RESULT_COMPUTED, .function = written->function,
                             .place = {written->file, source->pos.line, source->pos.column},
                             .is_in_errno = !source->returned.count};
    struct strbuf text = {0};

    if (source->kind == SOURCE_CONSTANT) {
        describe_constant(written, source, &row);
        return row;
    }
    strbuf_puts(&text, source->is_negated ? "-" : "");
    if (source->kind == SOURCE_CALL)
        strbuf_printf(&text, "%s()", source->insn->call->written_as);
    else if (source->kind == SOURCE_ERRNO)
        strbuf_puts(&text, "errno");
    else if (source->kind == SOURCE_PARAMETER)
        strbuf_puts(&text, written->body->locals[source->param].name
                               ? written->body->locals[source->param].name
                               : "?");
    else
        ir_print_expr(&text, written->body, source->expr, IR_AS_SOURCE);
    row.text = strbuf_finish(&text, arena);
    return row;
}

static void add_operand(struct written_body *written, const char *name, string_vec *operands)
{
    if (!strings_include(operands, name))
        VEC_PUSH_IN(&written->query->arena, operands, arena_strdup(&written->query->arena, name));
}

/* Of `attr->cap.max_send_wr`, the last member says the most. */
static void add_operands(struct written_body *written, const struct ir_expr *expr, int depth,
                         string_vec *operands)
{
    const struct ir_local *local =
        expr && expr->kind == IR_LOCAL ? &written->body->locals[expr->local] : NULL;
    const struct ir_insn *insn = local && depth < OPERAND_DEPTH ? local->definition : NULL;

    if (!expr)
        return;
    if (expr->kind == IR_MEMBER && expr->field->owner) {
        add_operand(
            written,
            arena_printf(&written->query->arena, "%s.%s", expr->field->owner, expr->field->name),
            operands);
    } else if (local && expr->local < written->body->param_count && local->name) {
        add_operand(written, local->name, operands);
    } else if (insn && insn->kind == IR_CALL) {
        for (uint32_t i = 0; i < insn->call->arg_count; i++)
            add_operands(written, insn->call->args[i], depth + 1, operands);
    } else if (insn) {
        add_operands(written, insn->value, depth + 1, operands);
    } else {
        add_operands(written, expr->left, depth, operands);
        add_operands(written, expr->right, depth, operands);
    }
}

static struct ir_pos start_of(const struct ir_body *body, uint32_t index)
{
    const struct ir_block *block = &body->blocks[index];

    for (uint32_t i = 0; i < body->block_count && !block->insn_count && block->exit == IR_JUMP &&
                         block->origin == IR_FROM_FLOW;
         i++)
        block = &body->blocks[block->next[0]];
    return block->insn_count ? block->insns->pos : block->exit_pos;
}

/* For a test that is part of an expression or of a macro. */
static const char *lowered_condition(struct written_body *written, const struct decision *decision)
{
    const struct ir_block *block = decision->block;
    struct arena *arena = &written->query->arena;

    if (!block->value)
        return NULL;
    const char *text = ir_expr_text(arena, written->body, block->value);

    if (block->exit == IR_BRANCH)
        return decision->edge ? arena_printf(arena, "!(%s)", text) : text;
    if (decision->edge + 1 == block->next_count)
        return arena_printf(arena, "switch (%s) default", text);
    return arena_printf(arena, "%s == %lld", text, (long long)block->cases[decision->edge].low);
}

/* The statements from `first` to the way out, which gives the row its place. Returns its token. */
static size_t read_way_out(struct written_body *written, struct token_span way, size_t chosen,
                           struct result_row *row)
{
    const struct statements *statements = written->statements;
    size_t end = way.first;

    while (end < way.end && !token_is(&statements->tokens.items[end], "goto") &&
           !token_is(&statements->tokens.items[end], "return") &&
           !token_is(&statements->tokens.items[end], "break"))
        end++;
    row->message = message_in(statements, (struct token_span){way.first, end});
    if (end < way.end && !span_holds((struct token_span){way.first, way.end}, chosen))
        row->place = place_of_token(written, end);
    return end < way.end ? end : way.first;
}

/* The innermost `if` after the token `from` whose body holds `chosen`; or NULL. */
static const struct test_statement *later_test(const struct statements *statements, size_t from,
                                               size_t chosen)
{
    const struct test_statement *found = NULL;

    VEC_EACH (test, &statements->tests)
        if (test->condition.first > from && token_is(test->keyword, "if") &&
            span_holds(test->body, chosen))
            found = test;
    return found;
}

bool add_decision(struct written_body *written, const struct result_source *source,
                  const struct decision *decision, struct result_row *row)
{
    const struct statements *statements = statements_of(written);
    const struct ir_body *body = written->body;
    const size_t chosen = token_at(statements, source->pos);
    size_t at = token_at(statements, decision->block->exit_pos);
    size_t next = token_at(statements, start_of(body, decision->block->next[decision->edge]));
    /* The arguments may have settled the test that the reader sees beside the choice. */
    const struct test_statement *test = later_test(statements, at, chosen);

    if (test) {
        at = test->condition.first;
        next = test->body.first;
    } else {
        test = test_at(statements, at);
    }
    row->within = conditions_around(statements, at);
    if (!test) {
        row->test = (struct place){written->file, decision->block->exit_pos.line,
                                   decision->block->exit_pos.column};
        row->condition =
            decision->block->origin == IR_FROM_LOOP
                ? arena_printf(
                      &written->query->arena, "%s ends",
                      span_text(statements,
                                (struct token_span){at, skip_brackets(statements, at + 1)}))
                : lowered_condition(written, decision);
        if (row->place.line < row->test.line)
            row->place = row->test;
        add_operands(written, decision->block->value, 0, &row->operands);
        return at >= chosen || token_at(statements, (struct ir_pos){source->pos.line}) <= at;
    }
    const bool holds = span_holds(test->body, next), is_else = span_holds(test->otherwise, next);

    row->test = place_of_token(written, test->condition.first - 2);
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (body->blocks[i].next_count > 1 &&
            test_at(statements, token_at(statements, body->blocks[i].exit_pos)) == test)
            add_operands(written, body->blocks[i].value, 0, &row->operands);
    if (holds || is_else)
        next = read_way_out(written,
                            (struct token_span){next, holds ? test->body.end : test->otherwise.end},
                            chosen, row);
    else if (next <= chosen)
        row->message = message_in(statements, (struct token_span){next, chosen});
    row->condition = token_is(test->keyword, "switch") ? case_text(statements, test, next)
                                                       : test_text(statements, test, holds);
    if (row->place.line < row->test.line)
        row->place = row->test;
    /* A macro's call begins before its first instruction, or has none if it is compiled out. */
    if (!row->message && (holds || is_else) && !token_is(test->keyword, "switch"))
        row->message = message_in(statements, holds ? test->body : test->otherwise);
    return holds || is_else;
}

void add_surroundings(struct written_body *written, struct result_row *row)
{
    const struct statements *statements = statements_of(written);

    row->within = conditions_around(
        statements, token_at(statements, (struct ir_pos){row->place.line, row->place.column}));
}
